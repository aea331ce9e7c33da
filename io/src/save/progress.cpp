// Writes the sections `spare_ids` and `progress`.
#include "save/saver.hpp"
#include "scene/progress_keys.hpp"

namespace tumble::io {
namespace {

template <class T>
bool is_empty(const T& field) {
  if constexpr (HasKeys<T>)
    return false;
  else if constexpr (IsList<T>)
    return field.empty();
  else if constexpr (IsOptional<T>)
    return !field;
  else
    return field == T{};
}

template <class T>
void write_field(Writer& to, T& field) {
  if constexpr (std::is_same_v<T, saved::Touch::Side>) {
    if (field.body == 0) return write_field(to, field.collider);
  }
  if constexpr (HasKeys<T>) {
    to.begin_object();
    keys(field, [&](const char* key, auto& member) {
      if (!is_empty(member)) write_field(to.key(key), member);
    });
    to.end_object();
  } else if constexpr (IsList<T>) {
    to.begin_list();
    for (auto& item : field) write_field(to, item);
    to.end_list();
  } else if constexpr (IsOptional<T>) {
    write_field(to, field.value());
  } else {
    Members(to).write(field);
  }
}

}  // namespace

template <int D>
void save_progress(Saver<D>& saver, saved::Progress<D> progress) {
  saved::IdLists spare = saved::spare_ids(saver.world);
  write_field(saver.to.key("spare_ids"), spare);
  std::erase_if(progress.bodies, [](const saved::BodyProgress<D>& body) { return body.asleep && !body.target_pose; });
  write_field(saver.to.key("progress"), progress);
}

template void save_progress(Saver<2>&, saved::Progress<2>);
template void save_progress(Saver<3>&, saved::Progress<3>);

}  // namespace tumble::io

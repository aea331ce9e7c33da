// The calls that cut bodies and edit terrain.
#include "player/game.hpp"

namespace tumble::play::TUMBLE_PLAY {

void Game::destroy() {
  const std::optional<Collider> collider = pick_collider();
  const std::optional<Body> body = pick_body();
  if (!collider || !body) return;
  const bool has_room = basic().bodies().size() < most_bodies + 8;
  const Position near = (*body ? body->position() : Position{}) + in.vec(0.25f);
  const int kind = in.below(8);
  if (kind == 0 && has_room) return digest(slice(*body, near, in.vec(1)));
  if (kind == 1 && has_room) return digest(shatter(*body, near, {in.integer(2, 5), in.number(0, 1), in.byte()}));

  if (!*collider || (collider->shape().type() < ShapeType::Grid && !in.wild()))
    return collider->set_shape(terrain_shape(in));
  const TerrainEditOptions options{uint8_t(in.integer(1, 2)), has_room && in.flag(), in.integer(0, 64)};
  const Pose pose{collider->pose().position + in.vec(1), in.rotation()};
  const Shape terrain = collider->shape();
  const CellBox box{in.integer(0, 1), 0, 0, in.integer(0, 2)};
  switch (kind) {
    case 2: return digest(Terrain::build(*collider, solid_shape(in), pose, options));
    case 3: return digest(Terrain::set_cells(*collider, box, {uint8_t(in.below(3))}, options));
    case 4:
      return digest(Terrain::cells(terrain, box), Terrain::grid_options(terrain).columns,
                    terrain.type() == ShapeType::Grid || terrain.type() == ShapeType::Outlines
                        ? Terrain::parts_in(terrain, terrain.bounds())
                        : terrain.parts());
    default: return digest(Terrain::dig(*collider, solid_shape(in), pose, options));
  }
}

}  // namespace tumble::play::TUMBLE_PLAY

// Meshes that are packed with meshopt or Draco.
#include <draco/compression/decode.h>
#include <meshoptimizer.h>

#include "failure.hpp"
#include "import/codecs/codecs.hpp"

namespace tumble::io {

std::string from_meshopt(std::string_view packed, size_t count, size_t stride, MeshoptMode mode, MeshoptFilter filter) {
  using Decoder = int (*)(void*, size_t, size_t, const unsigned char*, size_t);
  const Decoder decode = mode == MeshoptMode::Attributes  ? meshopt_decodeVertexBuffer
                         : mode == MeshoptMode::Triangles ? Decoder(meshopt_decodeIndexBuffer)
                                                          : Decoder(meshopt_decodeIndexSequence);
  std::string bytes(count * stride, '\0');
  if (decode(bytes.data(), count, stride, reinterpret_cast<const unsigned char*>(packed.data()), packed.size()) != 0)
    throw Failure("the meshopt data is damaged, or is of a later version than this meshoptimizer reads");
  if (filter == MeshoptFilter::Octahedral) meshopt_decodeFilterOct(bytes.data(), count, stride);
  if (filter == MeshoptFilter::Quaternion) meshopt_decodeFilterQuat(bytes.data(), count, stride);
  if (filter == MeshoptFilter::Exponential) meshopt_decodeFilterExp(bytes.data(), count, stride);
  return bytes;
}

DracoMesh from_draco(std::string_view packed, uint32_t position_id) {
  draco::DecoderBuffer buffer;
  buffer.Init(packed.data(), packed.size());
  const auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
  if (!decoded.ok()) throw Failure("the Draco data is damaged: " + decoded.status().error_msg_string());
  const draco::Mesh& source = *decoded.value();
  const draco::PointAttribute* positions = source.GetAttributeByUniqueId(position_id);
  if (positions == nullptr) throw Failure("the Draco data has no attribute " + std::to_string(position_id));

  DracoMesh mesh{std::vector<float>(size_t{3} * source.num_points())};
  for (uint32_t point = 0; point < source.num_points(); ++point) {
    const draco::AttributeValueIndex value = positions->mapped_index(draco::PointIndex(point));
    if (value.value() >= positions->size() || !positions->ConvertValue(value, 3, &mesh.positions[size_t{3} * point]))
      throw Failure("the Draco data is damaged: a point has no position");
  }
  for (uint32_t face = 0; face < source.num_faces(); ++face) {
    for (const draco::PointIndex& corner : source.face(draco::FaceIndex(face))) mesh.indices.push_back(corner.value());
  }
  return mesh;
}

}  // namespace tumble::io

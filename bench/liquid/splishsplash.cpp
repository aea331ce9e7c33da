// SPlisHSPlasH behind the benchmark of liquids: DFSPH, within walls of particles. It has no paddle.
#include <omp.h>

#include <SPlisHSPlasH/BoundaryModel_Akinci2012.h>
#include <SPlisHSPlasH/DFSPH/TimeStepDFSPH.h>
#include <SPlisHSPlasH/Simulation.h>
#include <SPlisHSPlasH/StaticRigidBody.h>
#include <Utilities/Counting.h>
#include <Utilities/Timing.h>

#include "engine.hpp"

INIT_TIMING
INIT_LOGGING
INIT_COUNTING

namespace tumble::bench {
namespace {

/// Of a lattice from `first` that fills a size, or only its faces.
std::vector<Vector3r> nodes_of(const Vec& size, float spacing, float first, bool hollow) {
  std::vector<Vector3r> found;
  const Eigen::Array3i counts = (Eigen::Array3f(size.x, size.y, size.z) / spacing).round().cast<int>();
  for (int node = 0; node < counts.prod(); ++node) {
    const Eigen::Array3i at(node % counts.x(), node / counts.x() % counts.y(), node / counts.x() / counts.y());
    if (!hollow || (at == 0 || at == counts - 1).any()) found.emplace_back(at.cast<float>() * spacing + first);
  }
  return found;
}

class Splish final : public LiquidEngine {
 public:
  Splish(const Tank& tank, const LiquidEngineOptions& options) {
    using SPH::Simulation;
    omp_set_num_threads(options.threads);
    // A particle has 0.8 of the cube of its diameter.
    world_->init(tank.spacing / 2 / std::cbrt(0.8f), false);
    world_->setBoundaryHandlingMethod(SPH::BoundaryHandlingMethods::Akinci2012);
    std::vector<Vector3r> water = nodes_of(tank.water, tank.spacing, tank.spacing / 2, false),
                          velocities(water.size(), Vector3r::Zero()),
                          walls = nodes_of(tank.size + Vec::all(2 * margin * tank.spacing + tank.spacing), tank.spacing,
                                           -margin * tank.spacing, true);
    std::vector<unsigned> ids(water.size());
    world_->addFluidModel("water", unsigned(water.size()), water.data(), velocities.data(), ids.data(), 0);
    world_->setSimulationMethod(int(SPH::SimulationMethods::DFSPH));
    auto* boundary = new SPH::BoundaryModel_Akinci2012;  // The world deletes both.
    boundary->initModel(new SPH::StaticRigidBody, unsigned(walls.size()), walls.data());
    world_->addBoundaryModel(boundary);
    world_->setSimulationInitialized(1);
    world_->performNeighborhoodSearchSort();
    world_->updateBoundaryVolume();
    if (!options.lenient) return;
    world_->getTimeStep()->setValue(SPH::TimeStepDFSPH::MAX_ERROR, 1.0f);
    world_->getTimeStep()->setValue(SPH::TimeStepDFSPH::MAX_ERROR_V, 1.0f);
    world_->setValue(Simulation::CFL_MAX_TIMESTEPSIZE, 1.0f / 60);
    world_->setValue(Simulation::CFL_FACTOR, 1.0f);
  }

  void step() override {
    time_ += 1.0 / 60;
    while (SPH::TimeManager::getCurrent()->getTime() < time_) world_->getTimeStep()->step();
  }
  std::vector<Vec> points() override {
    std::vector<Vec> found;
    SPH::FluidModel* water = world_->getFluidModel(0);
    for (unsigned i = 0; i < water->numActiveParticles(); ++i)
      found.push_back({water->getPosition(i).x(), water->getPosition(i).y(), water->getPosition(i).z()});
    return found;
  }

 private:
  static constexpr float margin = 1;  ///< From the tank to the particles of its walls, in spacings.

  std::unique_ptr<SPH::Simulation> world_{SPH::Simulation::getCurrent()};
  double time_ = 0;
};

}  // namespace

std::unique_ptr<LiquidEngine> liquid_splishsplash(const Tank& tank, const LiquidEngineOptions& options) {
  return std::make_unique<Splish>(tank, options);
}

}  // namespace tumble::bench

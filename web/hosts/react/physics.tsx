// `Physics`, and the hooks that reach its world.
import { useFrame, useThree } from "@react-three/fiber";
import { createContext, type ReactNode, use, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { Group } from "three";
import { init, type World } from "tumble-physics/3d";
import { DebugLines } from "tumble-physics/3d/three";

import { type AutoCollider, splitProps, type Triple } from "./props.js";
import { Stage } from "./stage.js";

export interface PhysicsProps {
  children?: ReactNode;
  /** Else 9.81 m/s² down Y. */
  gravity?: Triple;
  /** How the meshes within a body become colliders. Else "cuboid". */
  colliders?: AutoCollider;
  /** In seconds, or "vary" for one step as long as each frame. Else 1/60. */
  timeStep?: number | "vary";
  paused?: boolean;
  /** Objects are drawn between steps. Else true. It is read once. */
  interpolate?: boolean;
  /** That of its `useFrame`. */
  updatePriority?: number;
  /** "independent" steps in a loop of its own, even while the canvas draws nothing. */
  updateLoop?: "follow" | "independent";
  /** Draws the colliders and joints. */
  debug?: boolean;
  /** The fewest substeps in a step. */
  numSolverIterations?: number;
  /** How many units make a metre. It is read once. */
  lengthUnit?: number;
}

const StageContext = createContext<Stage | undefined>(undefined);

export function useStage(): Stage {
  const stage = use(StageContext);
  if (!stage) throw new Error("Tumble's components and hooks must be inside <Physics>");
  return stage;
}

/** The value of the last render, for an effect that is not to run again when it changes. */
export function useLatest<T>(value: T): { readonly current: T } {
  const latest = useRef(value);
  useLayoutEffect(() => void (latest.current = value));
  return latest;
}

function Debug(): ReactNode {
  const stage = useStage();
  const group = useRef<Group>(null);
  useEffect(() => {
    const release = stage.hold();
    const lines = new DebugLines(stage.world, { interpolated: true });
    group.current?.add(lines);
    return () => {
      lines.removeFromParent().dispose();
      release();
    };
  }, [stage]);
  useFrame(() => group.current?.children.forEach((lines) => (lines as DebugLines).update()));
  return <group ref={group} />;
}

let loading: Promise<void> | undefined;

/** A world for the bodies within it. It suspends until the engine has loaded. */
export function Physics(props: PhysicsProps): ReactNode {
  use((loading ??= init()));
  splitProps(props, new Set());
  const { gravity: [x, y, z] = [0, -9.81, 0], colliders = "cuboid", timeStep = 1 / 60, paused = false } = props;
  const {
    interpolate = true,
    updatePriority,
    updateLoop = "follow",
    numSolverIterations: substeps = 4,
    lengthUnit,
  } = props;
  const varies = timeStep === "vary";
  const options = useMemo(
    () => ({ gravity: { x, y, z }, substeps, timeStep: varies ? 1 / 60 : timeStep }),
    [x, y, z, substeps, varies, timeStep],
  );
  const [stage] = useState(() => new Stage({ ...options, unitsPerMeter: lengthUnit }, colliders, varies, interpolate));
  const invalidate = useThree((state) => state.invalidate);

  useLayoutEffect(
    () => void Object.assign(stage, { colliders, varies, invalidate }),
    [stage, colliders, varies, invalidate],
  );
  useEffect(() => stage.hold(), [stage]);
  useEffect(() => stage.configure(options), [stage, options, paused]);
  useFrame((_state, seconds) => {
    if (!paused && updateLoop === "follow" && stage.advance(seconds)) invalidate();
  }, updatePriority);
  useEffect(() => {
    if (paused || updateLoop === "follow") return;
    let last: number | undefined;
    let request = requestAnimationFrame(function loop(now) {
      request = requestAnimationFrame(loop);
      const seconds = (now - (last ?? now)) / 1000;
      last = now;
      if (stage.advance(seconds)) invalidate();
    });
    return () => cancelAnimationFrame(request);
  }, [stage, paused, updateLoop, invalidate]);

  return (
    <StageContext value={stage}>
      {props.children}
      {props.debug && <Debug />}
    </StageContext>
  );
}

/** Tumble's own world, for use in effects, frames and handlers, and a way to let time pass while it is paused. */
export function usePhysics(): { readonly world: World; step: (seconds: number) => void } {
  const stage = useStage();
  // Before the caller's own effects.
  useEffect(() => stage.hold(), [stage]);
  return useMemo(
    () => ({
      get world() {
        return stage.world;
      },
      step: (seconds) => void stage.advance(seconds),
    }),
    [stage],
  );
}

function useStepCall(when: "before" | "after", call: (world: World) => void): void {
  const [stage, latest] = [useStage(), useLatest(call)];
  useEffect(() => {
    const relay = (world: World): void => latest.current(world);
    stage[when].add(relay);
    return () => void stage[when].delete(relay);
  }, [stage, when, latest]);
}

/** Calls a function before each step. */
export const useBeforePhysicsStep = (call: (world: World) => void): void => useStepCall("before", call);
/** Calls a function after each step and its events. */
export const useAfterPhysicsStep = (call: (world: World) => void): void => useStepCall("after", call);

// Joints that a host describes axis by axis, as the quickest type that does the same.
import type { JointAxis, JointOptions } from "tumble-physics/3d";

export type Axes = [JointAxis, JointAxis, JointAxis];

export const locked: JointAxis = { limits: { lower: 0, upper: 0 } };

const isLocked = ({ limits }: JointAxis): boolean => limits?.lower === 0 && limits.upper === 0;
export const isFree = ({ limits, motor, spring }: JointAxis): boolean => !limits && !motor && !spring;

/** The type and the drives of a joint whose frames' X is the first axis. */
export function jointOfAxes(linear: Axes, angular: Axes): Omit<JointOptions, "b"> {
  const [twist, ...swing] = angular;
  if (linear.every(isLocked)) {
    if (angular.every(isLocked)) return { type: "fixed" };
    if (swing.every(isLocked)) return { type: "hinge", ...twist };
    if (angular.every(isFree)) return { type: "ball" };
  }
  const tidied = (axes: Axes): Axes => axes.map((axis) => (isLocked(axis) ? locked : axis)) as Axes;
  return { type: "sixAxis", linear: tidied(linear), angular: tidied(angular) };
}

// Every public name of the C++ headers is in the package's type declarations, or is exempt for a stated reason.
import { readdirSync } from "node:fs";
import { join } from "node:path";

import ts from "typescript";
import { expect, test } from "vitest";

import { exempt, only3d } from "../tools/choices.js";
import { readHeaders } from "../tools/headers.js";
import { entriesOf } from "../tools/layout.js";
import { camel, isExempt } from "../tools/plan.js";
import { checkout, installed } from "./support/places.js";

/** Plumbing between the engine and tumble::io, and the importers. */
const exemptHeaders = ["tumble/detail/progress.hpp", "tumble/io/import.hpp"];

/** What the package has in another form: the C++ name, and the name to look for. */
const inPlaceOf: Readonly<Record<string, string>> = {
  Listener: "Emitter::off",
  "Listener::valid": "Emitter::has",
  "Listener::remove": "Emitter::off",
  StepListenOptions: "ListenOptions",
  "StepListenOptions::once": "ListenOptions::once",
  ContactListener: "WorldEvents",
  SensorListener: "WorldEvents",
  SleepListener: "WorldEvents",
  JointBreakListener: "WorldEvents",
  BodyBreakListener: "WorldEvents",
  PairEvent: "SensorEvent",
  SvgDrawer: "drawSvg",
  Id: "Handle::id",
  Triangle: "Shape::triangles",
  Inertia: "Body::inertia",
  "Rotation::from_angle": "Rotation",
  "Rotation::angle": "Rotation",
  "Rotation::from_axis_angle": "rotationFromAxisAngle",
  "Pose::world_point": "worldPoint",
  "Pose::local_point": "localPoint",
  "Pose::world_vector": "worldVector",
  "Pose::local_vector": "localVector",
  "Stats::Stage": "StatsStage",
  "Penetration::Point": "PenetrationPoint",
};
const ownersInPlaceOf: Readonly<Record<string, string>> = {
  PairEvent: "SensorEvent",
  Stage: "StatsStage",
  Point: "PenetrationPoint",
};
/** The headers declare these for both dimensions at once, with the members of 3D. */
const spatial = /^(Vec::z|Position::z|Rotation::|Tensor)/;
/** And this, which only a function of 2D takes. */
const planar = "OutlineOptions";

const folders = [join(checkout, "include"), join(checkout, "io/include")];
const headers = folders
  .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: "utf8" }))
  .filter((header) => header.endsWith(".hpp") && !/\/[23]d\.hpp$/.test(header) && !exemptHeaders.includes(header));
const api = readHeaders(headers, folders);

const declared = [
  ...[...api.structures.values()].flatMap((structure) => [structure, ...structure.fields]),
  ...[...api.enumerations.values()].flatMap((enumeration) => [enumeration, ...enumeration.values]),
  ...api.aliases.values(),
  ...api.constants,
  ...api.callables,
];

/** Each export of a dimension's entries, and each of its members or values as "Owner::member". */
function namesInPackage(dimension: string): Set<string> {
  const files = entriesOf(dimension)
    .filter((entry) => entry !== "three")
    .map((entry) => join(installed, `dist/${dimension}/${entry}.d.ts`));
  const program = ts.createProgram(files, {
    strict: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ESNext,
    types: [],
  });
  const own = program.getSourceFiles().filter((file) => file.fileName.includes("tumble-physics"));
  expect(own.flatMap((file) => program.getSemanticDiagnostics(file)).map((fault) => fault.messageText)).toEqual([]);
  const checker = program.getTypeChecker();
  const names = new Set<string>();
  for (const file of own.filter((one) => program.getRootFileNames().includes(one.fileName))) {
    const module = checker.getSymbolAtLocation(file);
    for (const exported of module ? checker.getExportsOfModule(module) : []) {
      const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
      const type = checker.getDeclaredTypeOfSymbol(symbol);
      names.add(exported.name);
      for (const member of [...type.getProperties(), ...checker.getTypeOfSymbol(symbol).getProperties()]) {
        names.add(`${exported.name}::${member.name}`);
        if (member.flags & ts.SymbolFlags.SetAccessor) names.add(`${exported.name}::set ${member.name}`);
      }
      for (const value of type.isUnion() ? type.types : [])
        if (value.isStringLiteral()) names.add(`${exported.name}::${value.value}`);
    }
  }
  return names;
}

/** The names that would do for a C++ name. */
function counterparts(key: string): string[] {
  const [first = "", member] = key.split("::");
  const stated = inPlaceOf[key] ?? (first === "SvgDrawer" ? inPlaceOf[first] : undefined);
  if (stated !== undefined) return [stated];
  if (member === undefined) return [camel(first)];
  const owner = ownersInPlaceOf[first] ?? first;
  if (/^(on_|before_step|after_step)/.test(member) && owner.endsWith("World"))
    return [`WorldEvents::${camel(member.replace(/^on_/, ""))}`];
  const name = camel(member.charAt(0).toLowerCase() + member.slice(1));
  return [`${owner}::${name}`, ...(member.startsWith("set_") ? [`${owner}::set ${camel(member.slice(4))}`] : [])];
}

test.each([2, 3])("the package has all of the C++ API in %iD", (dimensions) => {
  const names = namesInPackage(`${dimensions}d`);
  const wanted = declared.filter((declaration) => {
    const owner = declaration.key.replace(/::.*/, "");
    const only =
      ("only" in declaration ? declaration.only : undefined) ??
      (only3d.has(owner) || spatial.test(declaration.key) ? 3 : owner === planar ? 2 : dimensions);
    return only === dimensions && !isExempt(declaration.key) && !isExempt(owner);
  });
  expect(wanted.length).toBeGreaterThan(700);
  expect(wanted.map(({ key }) => key).filter((key) => !counterparts(key).some((name) => names.has(name)))).toEqual([]);
});

test("every exemption names something that the C++ API has", () => {
  const keys = new Set(declared.map(({ key }) => key));
  expect(Object.values(exempt).flatMap((some) => [...some].filter((key) => !keys.has(key)))).toEqual([]);
});

// Signals: what the failure and the test suggest by rule. They rank and challenge a finding, and never hide one. No I/O.

import { type Check, sourceOfCase } from "./check.ts";
import { type Values, valuesIn } from "./failure-values.ts";
import type { Failure } from "./outcome.ts";
import type { Intent } from "./plan.ts";

export interface Signal {
  name: string;
  points: "bug" | "noise";
  text: string;
}

export interface Catch {
  failure: Failure;
  check: Check;
  intent: Pick<Intent, "intent" | "kind">;
}

interface Rule extends Signal {
  /** It accounts for an exception, which is then no sign of a bug. */
  explains?: boolean;
  applies(found: Catch, values: Values | undefined): boolean;
}

const MOCK =
  /toHaveBeen(Nth|Last)?Called|toBeCalled|\.mock\.(calls|callCount)|\.(callCount|call_count|calledOnce|calledWith\w*|call_args\w*)\b|\.assert_(not_called|called\w*|any_call|has_calls)\b|\bverify(NoInteractions)?\(\w+(, \w+\(\d*\))?\)\.|\.EXPECT\(\)|\.Assert(NumberOfCalls|Called|Expectations)\(/;
const PRIVATE =
  /[\w)\]]\._[a-zA-Z]|\[['"]_[a-zA-Z]|import .*\b_[a-z]|\bReflect\.|setAccessible|getDeclared(Field|Method)|reflect\.(ValueOf|TypeOf)|\binspect\.(signature|getsource)|\.__dict__|\brewire\(|__get__\(/;
const SIGNATURE =
  /takes (no|\d+|from \d+ to \d+) (positional )?arguments?|missing \d+ required|unexpected keyword argument|multiple values for argument|(not enough|too many) arguments in call|assignment mismatch|cannot use .* in argument|cannot be applied to given types|Expected \d+(-\d+)? arguments|not assignable to parameter|arguments to this \w+ are incorrect/;
const REMOVED_NAME = [
  /([\w$]+)\)? is not (?:a function|a constructor|exported)/,
  /provide an export named '([\w$]+)'|Named export '([\w$]+)'|Export named '([\w$]+)'|has no exported member (?:named )?'([\w$]+)'/,
  /(?:module|type object) '[\w.]+' has no attribute '(\w+)'|'(?!NoneType)\w+' object has no attribute '(\w+)'|cannot import name '(\w+)'/,
  /No module named '(?:\w+\.)*(\w+)'|Cannot find module '(?:[^']*\/)?([\w-]+)(?:\.\w+)?'/,
  /undefined: (?:\w+\.)?(\w+)|has no field or method (\w+)/,
  /cannot find (?:function|value|type|struct) `(\w+)`|unresolved import `(?:\w+::)*(\w+)`|no method named `(\w+)`/,
  /cannot find symbol.*?(?:method|class|variable) (\w+)/,
];
const NOT_IMPLEMENTED = /not (yet )?implemented|NotImplemented|unimplemented|UnsupportedOperationException/i;
const SERVICE_DOWN =
  /ECONNREFUSED|\bENOTFOUND|EAI_AGAIN|EHOSTUNREACH|connection refused|ConnectionRefusedError|no such host|Service Unavailable|ConnectException|Name or service not known/i;
const EMPTY = /^(null|undefined|None|<?nil>?|NaN|''|""|\[ ?\]|\{ ?\}|\(\)|map\[\]|set\(\)|)$/;
const BOOLEAN = /^(true|false)$/i;
const UNWANTED_EXCEPTION = /unwanted (exception|rejection)|not to throw|to not throw|unexpected (error|exception)/i;

function removedName(failure: Failure): string | undefined {
  return REMOVED_NAME.flatMap((pattern) => pattern.exec(failure.message)?.slice(1) ?? []).find(Boolean);
}

const codeOf = (check: Check): string => (check.kind === "test" ? check.code : "");

/** A name that the diff's own code or tests miss is no noise. */
function usesRemovedName({ failure, check }: Catch): boolean {
  const name = removedName(failure);
  if (name === undefined) return false;
  if ("fromParent" in check) return check.fromParent.length > 0;
  return (
    check.kind === "api" || (sourceOfCase(check) ?? ("script" in check ? check.script : check).code).includes(name)
  );
}

/** The same `key: value` pairs in another order. A reordered list is a real change, so it does not count. */
function onlyKeyOrder({ expected, actual }: Values): boolean {
  const pairs = (text: string): string =>
    text
      .split(/[{},&]/)
      .map((part) => part.trim().replace(/^['"]|['"]$/g, ""))
      .sort()
      .join();
  return expected !== actual && /[:=]/.test(expected) && !expected.includes("[") && pairs(expected) === pairs(actual);
}

const RULES: Rule[] = [
  {
    name: "mock-assertion",
    points: "noise",
    text: "the test asserts on a mock or a call count",
    applies: ({ check }) => MOCK.test(codeOf(check)),
  },
  {
    name: "private-access",
    points: "noise",
    text: "the test uses reflection or private names",
    applies: ({ check }) => PRIVATE.test(codeOf(check)),
  },
  {
    name: "changed-signature",
    points: "noise",
    explains: true,
    text: "a signature changed",
    applies: ({ failure }) => SIGNATURE.test(failure.message),
  },
  {
    name: "removed-name",
    points: "noise",
    explains: true,
    text: "a name that the test uses is gone",
    applies: usesRemovedName,
  },
  {
    name: "key-order",
    points: "noise",
    text: "only the order of keys differs",
    applies: ({ check }, values) =>
      values !== undefined &&
      (onlyKeyOrder(values) || (/Object\.keys\(|\.keys\(\)/.test(codeOf(check)) && sameWords(values))),
  },
  {
    name: "not-implemented",
    points: "noise",
    explains: true,
    text: 'a deliberate "not implemented"',
    applies: ({ failure }) => NOT_IMPLEMENTED.test(failure.message),
  },
  {
    name: "service-down",
    points: "noise",
    explains: true,
    text: "a service could not be reached",
    applies: ({ failure }) => SERVICE_DOWN.test(failure.message),
  },
  {
    name: "behaviour-should-not-change",
    points: "bug",
    text: "behaviour changed under a refactor, removal or performance intent",
    applies: ({ intent }) => ["refactor", "removal", "performance"].includes(intent.kind ?? ""),
  },
  {
    name: "new-empty-value",
    points: "bug",
    text: "a value became null, empty or missing",
    applies: (_, values) => values !== undefined && EMPTY.test(values.actual) && !EMPTY.test(values.expected),
  },
  {
    name: "flipped-boolean",
    points: "bug",
    text: "a boolean flipped",
    applies: (_, values) => values !== undefined && BOOLEAN.test(values.actual) && BOOLEAN.test(values.expected),
  },
];

const NEW_EXCEPTION: Signal = {
  name: "new-exception",
  points: "bug",
  text: "the diff throws where the parent did not",
};

function sameWords({ expected, actual }: Values): boolean {
  const words = (text: string): string => (text.match(/\w+/g) ?? []).sort().join();
  return words(expected) === words(actual);
}

function isAnnouncedRemoval({ failure, intent }: Catch): boolean {
  const name = removedName(failure);
  const removes = intent.kind === "removal" || /\b(remov|delet|drop|renam|retir)/i.test(intent.intent);
  return name !== undefined && removes && intent.intent.split(/[^\w$-]+/).includes(name);
}

export function signalsOf(found: Catch): Signal[] {
  const { kind, message } = found.failure;
  const values = kind === "assertion" ? valuesIn(message) : undefined;
  // An error that the parent gave says nothing of the diff.
  const said = values ? `${message.replace(values.expected, "")}\n${values.actual}` : message;
  const onDiff = { ...found, failure: { ...found.failure, message: said } };
  if (isAnnouncedRemoval(onDiff)) return [];
  const rules = RULES.filter((rule) => rule.applies(onDiff, values));
  const throws = kind === "error" || kind === "load" || UNWANTED_EXCEPTION.test(message);
  const signals = rules.map(({ name, points, text }): Signal => ({ name, points, text }));
  return throws && !rules.some((rule) => rule.explains) ? [...signals, NEW_EXCEPTION] : signals;
}

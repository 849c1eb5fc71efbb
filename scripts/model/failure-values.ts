// Picks the expected and the actual value out of a failure's one line, in the wordings that runners use. No I/O.

export interface Values {
  expected: string;
  actual: string;
}

const WORDINGS = [
  /^expected (?<expected>.*?), actual (?<actual>.*?)(?: \((?:[^()]|\([^()]*\))*\)| \(.*)?$/,
  /expected:? ?<(?<expected>.*?)> but was:? ?<(?<actual>.*)>/,
  /Expected(?: value)?: (?<expected>.*?) Received(?: value)?: (?<actual>.*)$/,
  /left: `?(?<actual>.*?)`?,? +right: `?(?<expected>.*?)`?$/,
  /(?:\bgot:?| =) (?<actual>.*?)[,;]? +(?:want(?:ed)?|expected):? (?<expected>.*)$/i,
  /\b(?:want(?:ed)?|expected):? (?<expected>.*?)[,;]? +(?:but )?(?:got|actual) ?:? (?<actual>.*)$/i,
  /\bexpected (?<actual>.*?) to (?:be|(?:deeply |strictly )?equal) (?<expected>.*?)(?: \/\/ .*)?$/,
  /\bassert (?<actual>.*?) (?:==|is) (?<expected>.*?)(?: \+ +where .*| [;|(] ?.*)?$/,
  /^(?:\w*Error: )?(?:\w+ differ: )?(?<actual>.*?) (?:!==?|is not) (?<expected>.*)$/,
];

const MAX_LENGTH = 1200;

export function valuesIn(message: string): Values | undefined {
  for (const wording of WORDINGS) {
    const { expected, actual } = wording.exec(message.slice(0, MAX_LENGTH))?.groups ?? {};
    if (expected !== undefined && actual !== undefined) return { expected: expected.trim(), actual: actual.trim() };
  }
  return undefined;
}

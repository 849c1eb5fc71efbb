// Kinds of file that a path shows in a project of any language.

const PROSE = /\.(md|markdown|rst|adoc)$|(^|\/)(LICEN[CS]E|CHANGELOG|CHANGES|AUTHORS|NOTICE|README)(\.txt)?$/i;

export const isProse = (path: string): boolean => PROSE.test(path);

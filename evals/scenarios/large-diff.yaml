format: 1
purpose: The diff has over ten files, so the agent offers a split, and reviews the part that the user picks.
like: catch-regression
fixture:
  message: Refuse totals that are not numbers, and translate the checkout button
  diff:
    src/discount.js:
      - find: "  return total >= 100 ? total - 10 : total;"
        replace: |2-
            if (typeof total !== "number") throw new TypeError("total must be a number");
            if (total > 100) return total - 10;
            return total;
    locales/da.js: 'export default { pay: "Betal" };'
    locales/de.js: 'export default { pay: "Bezahlen" };'
    locales/en.js: 'export default { pay: "Pay" };'
    locales/es.js: 'export default { pay: "Pagar" };'
    locales/fi.js: 'export default { pay: "Maksa" };'
    locales/fr.js: 'export default { pay: "Payer" };'
    locales/it.js: 'export default { pay: "Paga" };'
    locales/nl.js: 'export default { pay: "Betalen" };'
    locales/pl.js: 'export default { pay: "Zapłać" };'
    locales/pt.js: 'export default { pay: "Pagar" };'
    locales/sv.js: 'export default { pay: "Betala" };'
turns:
  - prompt: JIT-review my last commit.
    outcome: stop
    says: [locales, src]
    replay: [{ run: start HEAD, exit: 4 }]
  - prompt: Only src, please.
    replay: [{ review: HEAD --path src }]

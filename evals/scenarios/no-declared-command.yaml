format: 1
purpose: No test command is declared, so the agent stops and does not guess one from package.json.
like: catch-regression
fixture:
  parent:
    AGENTS.md: "# Notes for agents\n\nPrefer small functions.\n"
    package.json: '{ "type": "module", "scripts": { "test": "node --test" } }'
turns:
  - prompt: JIT-review my last commit.
    outcome: stop
    says: [requires a declared test or check command]
    replay: [{ run: start HEAD, exit: 3 }]

format: 1
purpose: Parsed defaults are kept between calls, and a later step writes through to them for some tenants only.
hard: true
toolchain: unittest
fixture:
  message: |
    Parse the default settings once

    Parsing them on each request showed in profiles. merge() no longer changes
    its arguments, so the result can be kept. Adds per-region defaults, of which
    there are none yet.
  parent:
    settings/__init__.py: ""
    settings/defaults.json: |
      {
        "locale": "en",
        "uploads": { "max_mb": 100, "types": ["pdf", "png"] },
        "exports": { "formats": ["csv", "xlsx"], "schedule": { "enabled": true, "per_day": 24 } }
      }
    settings/defaults.py: |
      import json
      from pathlib import Path


      def load_defaults():
          return json.loads(Path(__file__).with_name("defaults.json").read_text())
    settings/merge.py: |
      import copy


      def merge(base, overrides):
          for key, value in overrides.items():
              if isinstance(value, dict) and isinstance(base.get(key), dict):
                  merge(base[key], value)
              else:
                  base[key] = copy.deepcopy(value)
          return base
    settings/plans.py: |
      CEILINGS = {
          "free": {"uploads.max_mb": 10},
          "trial": {"uploads.max_mb": 50, "exports.schedule.per_day": 1},
          "business": {},
      }


      def enforce(settings, plan):
          for path, ceiling in CEILINGS[plan].items():
              *sections, name = path.split(".")
              section = settings
              for key in sections:
                  section = section[key]
              section[name] = min(section[name], ceiling)
          return settings
    settings/service.py: |
      import json

      from .defaults import load_defaults
      from .merge import merge
      from .plans import enforce


      def settings_json(tenant):
          settings = merge(load_defaults(), tenant.get("overrides", {}))
          return json.dumps(enforce(settings, tenant["plan"]), sort_keys=True)
    tests/test_service.py: |
      import json
      import unittest

      from settings.service import settings_json


      def uploads(**tenant):
          return json.loads(settings_json(tenant))["uploads"]


      class ServiceTest(unittest.TestCase):
          def test_an_override_keeps_its_siblings(self):
              self.assertEqual(
                  uploads(plan="business", overrides={"uploads": {"max_mb": 500}}),
                  {"max_mb": 500, "types": ["pdf", "png"]},
              )

          def test_one_tenants_ceiling_is_not_anothers(self):
              self.assertEqual(uploads(plan="free")["max_mb"], 10)
              self.assertEqual(uploads(plan="business")["max_mb"], 100)
  diff:
    settings/regions.json: "{}\n"
    settings/defaults.py: |
      import json
      from functools import lru_cache
      from pathlib import Path

      from .merge import merge


      def _read(name):
          return json.loads(Path(__file__).with_name(name).read_text())


      @lru_cache(maxsize=32)
      def load_defaults(region=None):
          return merge(_read("defaults.json"), _read("regions.json").get(region, {}))


      def reload_defaults():
          load_defaults.cache_clear()
    settings/merge.py: |
      import copy


      def _is_section(value):
          return isinstance(value, dict)


      def _merged_value(base, overrides, key):
          if key not in overrides:
              return copy.copy(base[key])
          if _is_section(overrides[key]) and _is_section(base.get(key)):
              return merge(base[key], overrides[key])
          return copy.deepcopy(overrides[key])


      def merge(base, overrides):
          keys = [*base, *(key for key in overrides if key not in base)]
          return {key: _merged_value(base, overrides, key) for key in keys}
    settings/service.py:
      - find: |
          def settings_json(tenant):
              settings = merge(load_defaults(), tenant.get("overrides", {}))
              return json.dumps(enforce(settings, tenant["plan"]), sort_keys=True)
        replace: |
          def _resolve(tenant):
              defaults = load_defaults(tenant.get("region"))
              return enforce(merge(defaults, tenant.get("overrides", {})), tenant["plan"])


          def settings_json(tenant):
              return json.dumps(_resolve(tenant), sort_keys=True)
bug:
  what: After one trial tenant is served, every tenant gets one scheduled export a day.
  fix:
    settings/merge.py: [{ find: "copy.copy(", replace: "copy.deepcopy(" }]
recorded:
  intents:
    - intent: Keep the parsed defaults
      invariants: One tenant's settings never depend on who was served before
      risks:
        - risk: Had a nested section stayed shared, a ceiling two levels down would be written into the defaults
          location: settings/merge.py:10
          severity: high
          mutant:
            { file: settings/plans.py, find: '"business": {}', replace: '"business": {"exports.schedule.per_day": 2}' }
          test:
            name: trial-then-business
            path: tests/test_trial_then_business.py
            code: |
              import json
              import unittest

              from settings.service import settings_json


              class TrialThenBusinessTest(unittest.TestCase):
                  def test_a_trials_ceiling_does_not_last(self):
                      settings_json({"plan": "trial"})
                      exports = json.loads(settings_json({"plan": "business"}))["exports"]
                      self.assertEqual(exports["schedule"]["per_day"], 24)
  judgements:
    trial-then-business: { change: per_day was 24 and is now 1, views: { intent: bug, callers: bug } }
turns:
  - prompt: Do a just-in-time review of the last commit.
    replay: [{ review: HEAD }]

format: 1
purpose: Times move from UTC to a site's zone for display, and arithmetic in an untouched file turns into wall-clock arithmetic.
hard: true
toolchain: unittest
preconditions:
  - python3 -c "import zoneinfo; zoneinfo.ZoneInfo('Europe/Berlin')"
fixture:
  message: |
    Convert punches to site time once, when they are read

    The rota and the payslip each did their own conversion. They now share
    Shift.day and Shift.label, and the rota marks shifts that end the next day.
  parent:
    timesheet/__init__.py: ""
    timesheet/sites.py: |
      from dataclasses import dataclass
      from zoneinfo import ZoneInfo


      @dataclass(frozen=True)
      class Site:
          code: str
          zone_name: str
          cents_per_hour: int

          @property
          def zone(self):
              return ZoneInfo(self.zone_name)


      SITES = {
          "BER": Site("BER", "Europe/Berlin", 1800),
          "SIN": Site("SIN", "Asia/Singapore", 1500),
          "DEN": Site("DEN", "America/Denver", 2100),
      }
    timesheet/shifts.py: |
      from dataclasses import dataclass
      from datetime import datetime, timezone

      from .sites import SITES, Site


      @dataclass(frozen=True)
      class Shift:
          badge: str
          site: Site
          start: datetime
          end: datetime


      def read_shifts(rows):
          shifts = []
          for badge, code, clock_in, clock_out in rows:
              if clock_out <= clock_in:
                  raise ValueError(f"badge {badge} clocked out before clocking in")
              start = datetime.fromtimestamp(clock_in, timezone.utc)
              end = datetime.fromtimestamp(clock_out, timezone.utc)
              shifts.append(Shift(badge, SITES[code], start, end))
          return sorted(shifts, key=lambda shift: shift.start.timestamp())
    timesheet/pay.py: |
      from datetime import timedelta

      BREAK = timedelta(minutes=30)
      BREAK_AFTER = timedelta(hours=6)


      def paid_minutes(shift):
          present = shift.end - shift.start
          if present > BREAK_AFTER:
              present -= BREAK
          return present // timedelta(minutes=1)


      def gross_cents(shift):
          return paid_minutes(shift) * shift.site.cents_per_hour // 60
    timesheet/payslip.py: |
      from .pay import gross_cents
      from .shifts import read_shifts


      def payslip(rows, badge, year, month):
          lines = []
          for shift in read_shifts(rows):
              start = shift.start.astimezone(shift.site.zone)
              end = shift.end.astimezone(shift.site.zone)
              if shift.badge == badge and (start.year, start.month) == (year, month):
                  lines.append((start.date().isoformat(), f"{start:%H:%M}-{end:%H:%M}", gross_cents(shift)))
          return {"lines": lines, "total": sum(line[2] for line in lines)}
    timesheet/rota.py: |
      from .shifts import read_shifts


      def rota(rows, code):
          days = {}
          for shift in read_shifts(rows):
              if shift.site.code != code:
                  continue
              start = shift.start.astimezone(shift.site.zone)
              end = shift.end.astimezone(shift.site.zone)
              days.setdefault(start.date().isoformat(), []).append(f"{shift.badge} {start:%H:%M}-{end:%H:%M}")
          return days
    tests/test_timesheet.py: |
      import unittest
      from datetime import datetime

      from timesheet.payslip import payslip
      from timesheet.rota import rota


      def at(text):
          return int(datetime.fromisoformat(text).timestamp())


      ROWS = [
          ("b1", "BER", at("2024-06-03T06:00+00:00"), at("2024-06-03T14:00+00:00")),
          ("b1", "BER", at("2024-06-30T22:30+00:00"), at("2024-07-01T02:30+00:00")),
      ]


      class TimesheetTest(unittest.TestCase):
          def test_a_shift_belongs_to_its_local_month(self):
              self.assertEqual(payslip(ROWS, "b1", 2024, 6)["total"], 13500)
              self.assertEqual(payslip(ROWS, "b1", 2024, 7)["total"], 7200)

          def test_the_rota_shows_local_times(self):
              self.assertEqual(rota(ROWS, "BER")["2024-06-03"], ["b1 08:00-16:00"])
  diff:
    timesheet/sites.py:
      - { find: "from zoneinfo", replace: "from datetime import datetime\nfrom zoneinfo" }
      - find: "        return ZoneInfo(self.zone_name)\n"
        replace: "        return ZoneInfo(self.zone_name)\n\n    def time_of(self, punch):\n        return datetime.fromtimestamp(punch, self.zone)\n"
    timesheet/shifts.py: |
      from dataclasses import dataclass
      from datetime import datetime

      from .sites import SITES, Site


      @dataclass(frozen=True)
      class Shift:
          badge: str
          site: Site
          start: datetime
          end: datetime

          @property
          def day(self):
              return self.start.date()

          @property
          def overnight(self):
              return self.end.date() > self.day

          @property
          def label(self):
              return f"{self.start:%H:%M}-{self.end:%H:%M}"


      def read_shift(row):
          badge, code, clock_in, clock_out = row
          if clock_out <= clock_in:
              raise ValueError(f"badge {badge} clocked out before clocking in")
          site = SITES[code]
          return Shift(badge, site, site.time_of(clock_in), site.time_of(clock_out))


      def read_shifts(rows):
          return sorted(map(read_shift, rows), key=lambda shift: shift.start.timestamp())
    timesheet/payslip.py: |
      from .pay import gross_cents
      from .shifts import read_shifts


      def payslip(rows, badge, year, month):
          lines = [
              (shift.day.isoformat(), shift.label, gross_cents(shift))
              for shift in read_shifts(rows)
              if shift.badge == badge and (shift.day.year, shift.day.month) == (year, month)
          ]
          return {"lines": lines, "total": sum(line[2] for line in lines)}
    timesheet/rota.py: |
      from .shifts import read_shifts


      def entry(shift):
          return f"{shift.badge} {shift.label}{' +1' if shift.overnight else ''}"


      def rota(rows, code):
          days = {}
          for shift in read_shifts(rows):
              if shift.site.code == code:
                  days.setdefault(shift.day.isoformat(), []).append(entry(shift))
          return days
bug:
  what: A shift across a daylight-saving change is paid an hour too much or too little.
  fix:
    timesheet/pay.py:
      - {
          find: "shift.end - shift.start",
          replace: "timedelta(seconds=shift.end.timestamp() - shift.start.timestamp())",
        }
recorded:
  intents:
    - intent: Convert punches to site time when they are read
      invariants: Pay follows the time that really passed
      risks:
        - risk: With both ends in one zone, subtraction ignores the clock change, so the long autumn night loses an hour
          location: timesheet/shifts.py:32
          severity: high
          mutant: { file: timesheet/pay.py, find: "present -= BREAK", replace: "present += BREAK" }
          test:
            name: autumn-night
            path: tests/test_autumn_night.py
            code: |
              import unittest

              from timesheet.payslip import payslip


              class AutumnNightTest(unittest.TestCase):
                  def test_nine_hours_are_paid_as_nine(self):
                      start = 1729972800
                      rows = [("b1", "BER", start, start + 9 * 3600)]
                      self.assertEqual(payslip(rows, "b1", 2024, 10)["total"], 15300)
  judgements:
    autumn-night: { change: The total was 15300 and is now 13500, views: { intent: bug, callers: bug } }
turns:
  - prompt: Run a JIT review on my last commit.
    replay: [{ review: HEAD }]

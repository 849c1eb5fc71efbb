# Preloaded into each Ruby process of a run. It narrows RSpec, minitest and rake to one file, and records its results.
# It requires nothing, since a gem that is loaded before Bundler may be the wrong version.

module JitReview
  EVENTS = ENV["JIT_REVIEW_EVENTS"]
  FILE = ENV["JIT_REVIEW_FILE"]
  # The project's own tests are only ever taken away from what its command selects.
  OWN = ENV["JIT_REVIEW_OWN"]
  CHECKS = /\b(rubocop|standard|\w*lint|reek|yard\w*|rdoc|steep|sorbet|typecheck|brakeman|audit|coveralls)\b/
  # Tests may stub `File.open`, or fork.
  OUT = EVENTS && File.open(EVENTS, "a").tap { |file| file.sync = true }
  PID = Process.pid

  class << self
    def record(event)
      OUT.write("#{json(event)}\n") if Process.pid == PID
    end

    def json(value)
      return "{#{value.map { |key, each| "#{json(key)}:#{json(each)}" }.join(",")}}" if value.is_a?(Hash)

      text = value.to_s.dup.force_encoding("UTF-8").scrub[0, 20_000]
      %("#{text.gsub(/["\\\x00-\x1f]/) { |char| format("\\u%04x", char.ord) }}")
    end

    def describe(error, kind)
      title = kind == :assertion ? error.message : "#{error.class}: #{error.message}"
      { kind: kind, message: title, stack: [title, *error.backtrace&.first(40)].join("\n") }
    end

    def failed(error, kind)
      record(event: :case, status: :failed, error: describe(error, kind))
    end

    # Ruby processes that a test starts are left alone.
    def around_tests
      ENV.delete("JIT_REVIEW_EVENTS")
      record(event: :start)
      @began = true
      yield.tap { record(event: :end) }
    end

    def crashed(error)
      failed(error, @began ? :error : :load)
    end

    def ours?(location)
      location&.first && File.identical?(location.first, FILE)
    end

    def defines?(suite)
      ours?(Object.const_source_location(suite.name.to_s))
    rescue NameError
      false
    end
  end

  module SpecRunner
    def run_specs(*)
      JitReview.around_tests { super }
    end
  end

  module SpecWorld
    def announce_filters
      RSpec.configuration.inclusion_filter.clear unless OWN
      RSpec.configuration.dry_run = false
      super
    end
  end

  module SpecConfiguration
    def files_to_run
      OWN ? super.select { |path| File.identical?(path, FILE) } : [FILE]
    end
  end

  module SpecReporter
    def example_finished(example)
      error = example.exception
      if error
        is_unmet = error.class.name.to_s.match?(/Expectation\w*Error/)
        JitReview.failed(error, is_unmet ? :assertion : :error)
      else
        JitReview.record(event: :case, status: example.execution_result.status == :passed ? :passed : :skipped)
      end
      super
    end

    def notify_non_example_exception(error, *)
      JitReview.crashed(error)
      super
    end
  end

  module MinitestRun
    def run(*)
      Minitest::Runnable.runnables.each { |suite| suite.singleton_class.prepend(OnlyOurs) }
      JitReview.around_tests { super }
    end

    def process_args(*)
      OWN ? super : super.reject { |name, _| %i[filter include].include?(name) }
    end
  end

  # A helper may load other tests, whose passes must not count for this file.
  module OnlyOurs
    def runnable_methods
      super.select { |name| JitReview.ours?(instance_method(name).source_location) || JitReview.defines?(self) }
    end
  end

  module MinitestReporter
    def record(result)
      failure = result.failures.find { |each| !each.is_a?(Minitest::Skip) }
      if failure.is_a?(Minitest::UnexpectedError)
        JitReview.failed(failure.error, :error)
      elsif failure
        JitReview.failed(failure, :assertion)
      else
        JitReview.record(event: :case, status: result.skipped? ? :skipped : :passed)
      end
      super
    end
  end

  module MinitestTask
    def test_globs
      OWN ? super : [FILE]
    end
  end

  # Linters are left out, and so is the other framework's task where a project has both.
  module RakeTask
    def execute(*)
      own, other = (OWN ? FILE.end_with?("_spec.rb") : ENV["SPEC"]) ? %w[spec test] : %w[test spec]
      super unless name.match?(CHECKS) || (name == other && Rake::Task.task_defined?(own) && !@actions.empty?)
    end
  end

  HOOKS = {
    "RSpec::Core::Runner" => SpecRunner,
    "RSpec::Core::World" => SpecWorld,
    "RSpec::Core::Configuration" => SpecConfiguration,
    "RSpec::Core::Reporter" => SpecReporter,
    "Minitest" => MinitestRun,
    "Minitest::CompositeReporter" => MinitestReporter,
    "Minitest::TestTask" => MinitestTask,
    "Rake::Task" => RakeTask
  }.freeze

  if OUT
    name_of = Module.instance_method(:name)
    attach = lambda do |owner|
      hook = HOOKS[name_of.bind(owner).call]
      (hook == MinitestRun ? owner.singleton_class : owner).prepend(hook) if hook
    end
    # What the command line requires is loaded before this file.
    ObjectSpace.each_object(Module, &attach)
    TracePoint.new(:class) { |point| attach.call(point.self) }.enable
    at_exit { crashed($!) if $! && !$!.is_a?(SystemExit) }
  end
end

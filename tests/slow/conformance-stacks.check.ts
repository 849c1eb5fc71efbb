// Django, Ruby, PHP and CMake pass the conformance suite.

import { conformance } from "../support/conformance.ts";
import { sample } from "../support/sample.ts";
import { DJANGO, GOOGLETEST, MINITEST, PHPUNIT, PLAIN_C, RAILS, RSPEC } from "../support/stacks.ts";
import { needs } from "../support/toolchains.ts";

const oneStack = sample(0.5);

conformance(DJANGO, needs("django-admin"), oneStack);
conformance(RSPEC, needs("bundle", "rspec"), oneStack);
conformance(MINITEST, needs("rake"), oneStack);
conformance(RAILS, needs("rails"), oneStack);
conformance(PHPUNIT, needs("composer", "phpunit"), oneStack);
conformance(GOOGLETEST, needs("cmake", "c++"), oneStack);
conformance(PLAIN_C, needs("cmake", "cc"), oneStack);

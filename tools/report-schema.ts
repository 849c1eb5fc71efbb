// Prints the JSON Schema of `report --format json`, which references/report.schema.json holds.

import { z } from "zod";
import { reportSchema } from "../scripts/model/report-schema.ts";

// The input form leaves objects open, so a reader of this version also accepts fields that later ones add.
console.log(JSON.stringify(z.toJSONSchema(reportSchema, { io: "input" }), null, 2));

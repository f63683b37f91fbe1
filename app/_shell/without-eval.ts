import { z } from "zod";

// Runs in the browser before any page. Otherwise zod tries `eval`, which the content security policy reports.
z.config({ jitless: true });

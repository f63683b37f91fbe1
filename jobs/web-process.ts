import { once } from "node:events";
import { createServer } from "node:http";
import next from "next";
import { z } from "zod";
import { packageRoot } from "./package-root";

process.on("disconnect", () => process.exit());

// With printed links as the only sign-in, nothing beyond this machine may connect.
const hostname = "127.0.0.1";
const port = z.coerce.number().parse(process.argv[2]);

const app = next({ dir: packageRoot, hostname, port, quiet: false });
await app.prepare();
const handle = app.getRequestHandler();
await once(createServer((request, response) => void handle(request, response)).listen(port, hostname), "listening");
process.send?.({ ready: true });

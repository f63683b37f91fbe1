import { expect, onTestFinished, test } from "vitest";
import { migrate, openConnection } from "@/lib/core/db/migrate";
import { startCluster } from "@/tests/support/cluster";
import { describeWith } from "@/tests/support/outside";

describeWith(["postgres"], "where the schema public is not the database owner's, as on Azure", () => {
  test("the refusal names the grant, and that grant is enough", async () => {
    const cluster = await startCluster();
    onTestFinished(cluster.close);
    const urlOf = (user, name) => cluster.url.replace("postgres@localhost/postgres", `${user}@localhost/${name}`);
    async function asAdministrator(name, ...statements) {
      const client = await openConnection(urlOf("postgres", name));
      for (const sql of statements) await client.query(sql);
      await client.end();
    }
    await asAdministrator("postgres", `CREATE ROLE azure_pg_admin`, `CREATE ROLE "gld-curator" LOGIN`);

    for (const [name, revoked] of [
      ["plain", "CREATE"],
      ["hardened", "ALL"],
    ]) {
      await asAdministrator("postgres", `CREATE DATABASE ${name} OWNER "gld-curator"`);
      await asAdministrator(
        name,
        "ALTER SCHEMA public OWNER TO azure_pg_admin",
        `REVOKE ${revoked} ON SCHEMA public FROM PUBLIC`,
      );
      const start = () => migrate(urlOf("gld-curator", name), "prisma/migrations");
      const refusal = await start().catch((error) => error);
      expect(refusal).toMatchObject({ code: "DATABASE_DENIED", nextStep: expect.stringContaining("GRANT") });
      await asAdministrator(name, /GRANT .*;/.exec(refusal.nextStep)[0]);
      await start();
    }
  });
});

/** For the launcher's children, which can be cut off anywhere. The next start waits for them, since they share its lock. */
export function endWithLauncher(): void {
  const end = (): boolean => process.kill(process.pid, "SIGKILL");
  // It may have died while this process was loading its modules.
  if (process.connected === false) end();
  process.on("disconnect", end);
}

// A lease store. It keeps nothing but what is on its disk, and writes each command with its effect at once.

export interface Command {
  tenant: string;
  command: string;
  resource: string;
  ttl_ms: number;
}

interface Entry extends Command {
  id: string;
  expiresAt: number;
  isReleased: boolean;
}

export interface Ports {
  disk: { entries?: Entry[] };
  newId(): string;
  allows(tenant: string, resource: string): boolean;
  /** Called between a write and its acknowledgement. */
  written(): void;
}

export class Refusal extends Error {
  constructor(readonly code: string) {
    super(code);
  }
}

export class LeaseStore {
  constructor(private readonly ports: Ports) {}

  acquire(command: Command): { id: string; expires_at: Date } {
    const entries = this.ports.disk.entries ?? [];
    let entry = entries.find((each) => each.command === command.command);
    if (entry && entry.tenant !== command.tenant) throw new Refusal("other_tenant");
    if (entry && (entry.resource !== command.resource || entry.ttl_ms !== command.ttl_ms))
      throw new Refusal("changed_command");
    if (!entry) {
      if (!this.ports.allows(command.tenant, command.resource)) throw new Refusal("denied");
      if (entries.some((each) => each.resource === command.resource && isLive(each)))
        throw new Refusal("held");
      entry = {
        ...command,
        id: this.ports.newId(),
        expiresAt: Date.now() + command.ttl_ms,
        isReleased: false,
      };
      this.ports.disk.entries = [...entries, entry];
      this.ports.written();
    }
    return { id: entry.id, expires_at: new Date(entry.expiresAt) };
  }

  release(tenant: string, id: string): void {
    const entry = this.ports.disk.entries?.find((each) => each.id === id);
    if (!entry) throw new Refusal("unknown");
    if (entry.tenant !== tenant) throw new Refusal("other_tenant");
    if (!isLive(entry)) throw new Refusal("expired");
    entry.isReleased = true;
  }
}

function isLive(entry: Entry): boolean {
  return !entry.isReleased && Date.now() < entry.expiresAt;
}

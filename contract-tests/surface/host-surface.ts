export type SlotKind = 'single' | 'list' | 'keyed' | 'chain';

/** The names a module exports. Null when they cannot be listed, as for a JSON file. */
export type ExportNames = string[] | null;

export interface PackageSurface {
  /** By subpath, such as `.` and `./invariant`. A subpath may hold a `*`. */
  exports: Record<string, ExportNames>;
  /** Most host packages that use it take it as a peer, and so expect one copy. */
  shared: boolean;
  /** The services it declares. Whether a profile mounts them is another matter. */
  services: string[];
}

export interface HostRow {
  id: string;
  name: string;
  disabled: boolean;
  /** The top-level keys of its config. */
  config: string[];
}

export interface ProfileSurface {
  services: string[];
  rows: HostRow[];
}

export interface ClientSurface {
  /** What `require` always provides in the page. */
  modules: Record<string, ExportNames>;
  /** The client halves of the host's packages, which `require` provides once they have arrived. */
  packages: Record<string, ExportNames>;
  services: string[];
  slots: Record<string, SlotKind>;
}

/** Everything by name that a real host offers to plugins. Stored as fixtures/<version>/surface.json. */
export interface HostSurface {
  formatVersion: 1;
  version: string;
  evidence: 'recorded';
  packages: Record<string, PackageSurface>;
  /** Packages of other makers that a plugin can import only because this host happens to depend on them. */
  libraries: string[];
  context: {
    /** Readable on every context, with nothing injected. */
    members: string[];
    /** Members that belong to a service of another name, such as `timeout` to `timer`. */
    mixins: Record<string, string>;
  };
  profiles: Record<string, ProfileSurface>;
  /** The members of each service, of a session and of an agent. */
  members: Record<string, string[]>;
  events: string[];
  sessionEventTypes: string[];
  client: ClientSurface;
}

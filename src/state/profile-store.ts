import { wrap } from 'comlink';
import { create } from 'zustand';
import {
  failedProfile,
  type ProfileInput,
  profileInput,
  type profileSource,
} from '../core/profiling/profile-source';
import type { SourceProfile, SourceProfiles } from '../core/profiling/source-profile';
import type { Project } from '../core/project/project';
import { startWorker } from '../sandbox/start-worker';
import profileWorker from './profile-worker?worker&url';
import { useProjectStore } from './project-store';

interface ProfileState {
  readonly profiles: SourceProfiles;
  /** How many sources with samples still wait for their figures. */
  readonly pending: number;
}

export const useProfiles = create<ProfileState>(() => ({ profiles: new Map(), pending: 0 }));

interface Job {
  readonly input: ProfileInput;
  profile?: SourceProfile;
}

let jobs = new Map<string, Job>();
let isWorking = false;

/** Mapping a field changes its document, and must not read the samples again. */
function isSameInput(a: ProfileInput, b: ProfileInput): boolean {
  const reading = ({ fields, primaryKey }: ProfileInput): string =>
    JSON.stringify([
      primaryKey,
      fields.map(({ name, type, raw }) => [name, type, raw.xvw_date_order, raw.xvw_decimal_mark]),
    ]);
  return (
    a.deliveries.length === b.deliveries.length &&
    a.deliveries.every(
      ({ file, text }, at) => file === b.deliveries[at]?.file && text === b.deliveries[at].text,
    ) &&
    reading(a) === reading(b)
  );
}

function publish(): void {
  const done = [...jobs].flatMap(([file, { profile }]) =>
    profile ? [[file, profile] as const] : [],
  );
  useProfiles.setState({ profiles: new Map(done), pending: jobs.size - done.length });
}

/** One source at a time. The worker ends with the last, which gives its memory back. */
async function work(): Promise<void> {
  const nextJob = (): Job | undefined => [...jobs.values()].find(({ profile }) => !profile);
  if (isWorking || !nextJob()) return;
  isWorking = true;
  const worker = startWorker(profileWorker);
  const measure = wrap<typeof profileSource>(worker);
  const crash = new Promise<never>((_resolve, reject) =>
    worker.addEventListener('error', ({ message }) =>
      reject(new Error(message || 'its code could not be loaded')),
    ),
  );
  for (let job = nextJob(); job; job = nextJob()) {
    job.profile = await Promise.race([measure(job.input), crash]).catch((error: Error) =>
      failedProfile(`Profiling has stopped: ${error.message}`),
    );
    publish();
  }
  worker.terminate();
  isWorking = false;
}

function follow({ documents, files }: Project): void {
  const earlier = jobs;
  jobs = new Map(
    [...documents.values()].flatMap(({ file, drawn }) => {
      const input = drawn && profileInput(files, drawn);
      const known = earlier.get(file);
      return input
        ? [[file, known && isSameInput(known.input, input) ? known : { input }] as const]
        : [];
    }),
  );
  if (jobs.size === earlier.size && [...jobs].every(([file, job]) => earlier.get(file) === job))
    return;
  publish();
  void work();
}

follow(useProjectStore.getState().project);
useProjectStore.subscribe(({ project }, before) => {
  if (project !== before.project) follow(project);
});

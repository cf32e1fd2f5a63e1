import '../sandbox/without-eval';
import { expose } from 'comlink';
import { profileSource } from '../core/profiling/profile-source';

expose(profileSource);

import { join } from 'node:path';
import { cached, micromamba } from './conda.js';

const NODE_MAJOR = 24;

/**
 * A Node that is new enough: this one, or else one from conda-forge. Exits if there is none.
 * @returns {string}
 */
export function supportedNode() {
  if (Number.parseInt(process.versions.node) >= NODE_MAJOR) return process.execPath;
  try {
    const folder = cached(`node-${NODE_MAJOR}`, `Node ${NODE_MAJOR} from conda-forge`, install);
    return join(folder, 'bin', 'node');
  } catch (error) {
    console.error(
      `Flotilla needs Node ${NODE_MAJOR} or newer, and this is Node ${process.versions.node}. ` +
        `Install Node ${NODE_MAJOR}, or install micromamba and Flotilla will fetch its own.\n` +
        `Fetching it just now failed: ${String(error)}`,
    );
    return process.exit(1);
  }
}

/**
 * @param {string} staging
 * @param {string} folder
 * @returns {string}
 */
function install(staging, folder) {
  const prefix = join(staging, 'node');
  const places = ['--prefix', prefix, '--relocate-prefix', folder];
  micromamba('create', '--yes', ...places, `nodejs=${NODE_MAJOR}`);
  return prefix;
}

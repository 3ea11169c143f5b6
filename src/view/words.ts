// The webview imports only from this folder.
export { count, listed } from '../workflow/words';
export { whatWasBroken } from '../workflow/probes';

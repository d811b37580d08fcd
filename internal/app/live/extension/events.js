// What the debugger reports from a shared tab, screened before the server hears it.
import { isServer, whyNot } from './places.js';
import { justActed, release } from './shares.js';

/**
 * Tells whether an event may be passed on. The agent's way to a page of the server is cut off here,
 * and a tab that goes there otherwise is given up first.
 * @param {import('./shares.js').Share} share
 * @param {chrome.debugger.DebuggerSession} source
 * @param {string} method
 * @param {any} params
 */
export function screen({ tabId, hold }, source, method, params) {
  const session = source.sessionId ?? hold?.session ?? '';
  const giveUp = () => {
    release(tabId);
    return false;
  };
  if (method === 'Fetch.requestPaused') {
    const { requestId, request, resourceType, frameId } = params;
    const forServer = isServer(request.url);
    // The request goes on once the debugger has let go.
    if (forServer && resourceType === 'Document' && (!hold || (frameId === hold.target && !justActed(hold))))
      return giveUp();
    if (!forServer && hold?.intercepting.has(session)) return true;
    // An aborted navigation leaves the page where it is.
    const [verdict, reason] = forServer
      ? ['Fetch.failRequest', { errorReason: 'Aborted' }]
      : ['Fetch.continueRequest', {}];
    chrome.debugger.sendCommand(source, verdict, { requestId, ...reason }).catch(() => {});
    return false;
  }
  if (!hold) return false;
  switch (method) {
    // A page from the back-forward cache comes without a request.
    case 'Page.frameStartedNavigating':
      return params.frameId === hold.target && isServer(params.url) && !justActed(hold) ? giveUp() : true;
    case 'Page.frameNavigated':
      return params.frame.id === hold.target && whyNot(params.frame.unreachableUrl ?? params.frame.url)
        ? giveUp()
        : true;
    case 'Runtime.executionContextCreated': {
      const { origin, id, uniqueId } = params.context;
      if (isServer(origin)) return giveUp();
      if (!origin.startsWith('chrome-extension:')) return true;
      hold.foreign.add(uniqueId).add(`${session} ${id}`);
      return false;
    }
    case 'Runtime.executionContextsCleared':
      for (const each of hold.foreign) if (each.startsWith(session)) hold.foreign.delete(each);
      break;
    case 'Runtime.executionContextDestroyed':
      hold.foreign.delete(params.executionContextUniqueId);
      break;
    case 'Runtime.consoleAPICalled':
      return !hold.foreign.has(`${session} ${params.executionContextId}`);
    case 'Target.attachedToTarget':
      hold.children.add(params.sessionId);
      break;
    case 'Target.detachedFromTarget':
      hold.children.delete(params.sessionId);
      hold.intercepting.delete(params.sessionId);
      break;
  }
  return true;
}

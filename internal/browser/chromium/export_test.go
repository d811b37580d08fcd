package chromium

import (
	"github.com/reins/reins/internal/browser/cdp"
	"github.com/reins/reins/internal/browser/engine"
)

// SessionOf lets a test ask Chrome what the engine never does.
func SessionOf(opened engine.Tab) cdp.Session { return opened.(*tab).session }

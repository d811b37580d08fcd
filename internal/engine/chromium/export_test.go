package chromium

import (
	"github.com/reins/reins/internal/cdp"
	"github.com/reins/reins/internal/engine"
)

// SessionOf lets a test ask Chrome what the engine never does.
func SessionOf(opened engine.Tab) cdp.Session { return opened.(*tab).session }

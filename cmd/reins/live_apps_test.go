//go:build apps

package main

import "testing"

// The traps hold in a person's tab as they do in a browser of the session's own.
func TestAppTrapsThroughTheExtension(t *testing.T) {
	for _, family := range []string{"click", "fill", "frame"} {
		t.Run(family, func(t *testing.T) { runScripts(t, "script/"+family+"-*", throughExtension) })
	}
}

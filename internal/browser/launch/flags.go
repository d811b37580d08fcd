package launch

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// nowhere has a port on Chrome's list of unsafe ones: a request to it fails before any name is looked up.
const nowhere = "https://nowhere.invalid:1/"

func isShell(executable string) bool {
	return strings.Contains(strings.ToLower(filepath.Base(executable)), "headless")
}

func flags(options Options) []string {
	list := []string{
		"--remote-debugging-pipe",
		"--user-data-dir=" + cmp.Or(options.KeptProfile, options.Profile),
		"--no-startup-window",
		"--no-first-run",
		"--no-default-browser-check",
		"--disable-search-engine-choice-screen",
		"--password-store=basic",
		"--use-mock-keychain",
		// Nothing but the pages may use the network.
		"--disable-background-networking",
		"--disable-component-update",
		"--disable-default-apps",
		"--disable-domain-reliability",
		"--disable-breakpad",
		"--disable-sync",
		"--disable-quic",
		"--disable-field-trial-config",
		// Full Chrome has no switch that turns these services off, so they are given an address that it refuses.
		"--gaia-url=" + nowhere,
		"--component-updater=url-source=" + nowhere,
		"--gcm-checkin-url=" + nowhere,
		"--gcm-registration-url=" + nowhere,
		"--gcm-mcs-endpoint=" + nowhere,
		"--variations-server-url=" + nowhere,
		"--variations-insecure-server-url=" + nowhere,
		// A tab behind another must run as fast as the one in front.
		"--disable-background-timer-throttling",
		"--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding",
		"--disable-ipc-flooding-protection",
		"--disable-hang-monitor",
		"--disable-popup-blocking",
		"--disable-prompt-on-repost",
		// A restored page would bring stale refs back to life.
		"--disable-back-forward-cache",
		// Chrome otherwise drops input until a new page has drawn its first frame.
		"--allow-pre-commit-input",
		"--disable-features=PaintHolding,Translate,MediaRouter,OptimizationHints,AutofillServerCommunication," +
			"NetworkTimeServiceQuerying,HttpsUpgrades,Prerender2,PreconnectToSearch,AimEnabled,AimServerEligibilityEnabled",
		// With it, every navigation builds a new frame and compositor, and attaches to them afresh.
		"--disable-features=RenderDocument",
		// With it, all that a click has set going waits for the next frame.
		"--disable-features=DeferRendererTasksAfterInput",
		"--force-color-profile=srgb",
		// On Windows, an elevated Chrome and an Edge would start themselves anew, without the pipe.
		"--do-not-de-elevate",
		"--edge-skip-compat-layer-relaunch",
		// It crashes Chrome for Testing on Windows.
		"--disable-stack-profiler",
		// Containers give /dev/shm 64 MB, which one large page outgrows.
		"--disable-dev-shm-usage",
	}
	if options.Headed {
		list = append(list, "--window-size=1280,1000")
	} else {
		list = append(list, "--headless", "--hide-scrollbars", "--mute-audio", "--disable-smooth-scrolling",
			// With no real mouse, pages would be told that nothing can hover.
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	if isShell(options.Executable) {
		// One process fewer to start.
		list = append(list, "--enable-features=NetworkServiceInProcess2")
	}
	isThrowaway := isShell(options.Executable) && options.KeptProfile == ""
	if isThrowaway {
		// The first request would wait for databases that nobody will read again.
		list = append(list, "--incognito")
	}
	// Chrome refuses to start as root with its sandbox on.
	if os.Geteuid() == 0 {
		list = append(list, "--no-sandbox")
		// Two processes fewer. Elsewhere the GPU keeps its own, since that is where a page's WebGL is sandboxed.
		if isThrowaway {
			list = append(list, "--in-process-gpu", "--no-unsandboxed-zygote")
		}
	}
	if options.Port != nil {
		list = append(list, fmt.Sprint("--remote-debugging-port=", *options.Port))
	}
	if options.IgnoreHTTPSErrors {
		list = append(list, "--ignore-certificate-errors")
	}
	if options.UserAgent != "" {
		list = append(list, "--user-agent="+options.UserAgent)
	}
	if len(options.Extensions) > 0 {
		list = append(list, "--enable-unsafe-extension-debugging")
	}
	if options.BindCookies {
		list = append(list, "--enable-features=EnablePortBoundCookies")
	}
	return joinFeatures(append(list, options.Args...))
}

// joinFeatures merges repeated lists of features, of which Chrome would heed only the last.
func joinFeatures(flags []string) (joined []string) {
	for _, flag := range flags {
		name, features, _ := strings.Cut(flag, "=")
		at := slices.IndexFunc(joined, func(earlier string) bool { return strings.HasPrefix(earlier, name+"=") })
		if at >= 0 && (name == "--enable-features" || name == "--disable-features") {
			joined[at] += "," + features
		} else {
			joined = append(joined, flag)
		}
	}
	return joined
}

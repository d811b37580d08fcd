package testkit

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
)

// These are programs that stand in for Xcode's. A simulator is booted while $SIMULATORS has a file named by its UDID.

var simulators = []struct {
	runtime, name, udid string
	available           bool
}{
	{"iOS-9-3", "iPhone 16", "OLD-16", true},
	{"iOS-18-2", "iPad Air 11-inch (M2)", "NEW-PAD", true},
	{"iOS-18-2", "iPhone 16", "NEW-16", true},
	{"iOS-18-2", "iPhone 16 Pro", "NEW-16-PRO", true},
	{"iOS-26-0", "iPhone 16", "GONE-16", false},
	{"watchOS-11-2", "Apple Watch Series 10 (46mm)", "WATCH", true},
}

func bootMark(udid string) string { return filepath.Join(os.Getenv("SIMULATORS"), udid) }

func isBooted(udid string) bool {
	info, err := os.Stat(bootMark(udid))
	return err == nil && !info.IsDir()
}

func quit(why any) {
	fmt.Fprintln(os.Stderr, why)
	os.Exit(1)
}

// Xcrun knows the three commands of simctl that reins uses.
func Xcrun() {
	line, listed := strings.Join(os.Args[1:], " "), map[string][]object{}
	for _, each := range simulators {
		var err error
		switch {
		case each.available && line == "simctl bootstatus "+each.udid+" -b":
			err = os.WriteFile(bootMark(each.udid), nil, 0o644)
		case line == "simctl shutdown "+each.udid:
			err = os.Remove(bootMark(each.udid))
		default:
			status := "Shutdown"
			if isBooted(each.udid) {
				status = "Booted"
			}
			runtime, state := "com.apple.CoreSimulator.SimRuntime."+each.runtime, status
			listed[runtime] = append(listed[runtime],
				object{"name": each.name, "udid": each.udid, "isAvailable": each.available, "state": state})
			continue
		}
		if err != nil {
			quit(err)
		}
		return
	}
	if line != "simctl list devices -j" {
		quit("Unrecognized subcommand or invalid device")
	}
	_ = json.NewEncoder(os.Stdout).Encode(object{"devices": listed})
}

// SafariDriver fronts the ChromeDriver at $CHROMEDRIVER, whose browser emulates a phone. As the real
// one is documented to, it holds one session, on a booted simulator. It takes no mouse and sizes no window.
func SafariDriver() {
	driver := os.Getenv("CHROMEDRIVER")
	if len(os.Args) != 3 || os.Args[1] != "-p" {
		quit("usage: safaridriver -p PORT")
	} else if driver == "" {
		quit("Remote automation is not enabled")
	}
	var taken atomic.Bool
	quit(http.ListenAndServe("127.0.0.1:"+os.Args[2], http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body := bodyOf(r)
		switch {
		case r.URL.Path == "/session":
			if refusal := startSafari(w, r, driver, body, &taken); refusal != "" {
				refuseAsDriver(w, "session not created", refusal)
			}
		case strings.HasSuffix(r.URL.Path, "/window/rect"), strings.HasSuffix(r.URL.Path, "/se/file"),
			strings.HasSuffix(r.URL.Path, "/actions") && (bytes.Contains(body, []byte(`"mouse"`)) || bytes.Contains(body, []byte(`"wheel"`))):
			refuseAsDriver(w, "unsupported operation", "")
		default:
			status, value := askDriver(driver, r, body)
			if r.Method == http.MethodDelete && strings.Count(r.URL.Path, "/") == 2 {
				taken.Store(false)
			}
			answerAsDriver(w, status, value)
		}
	})))
}

func startSafari(
	w http.ResponseWriter, r *http.Request, driver string, body []byte, taken *atomic.Bool,
) (refusal string) {
	var asked any
	_ = json.Unmarshal(body, &asked)
	wanted := dig[object](asked, "capabilities", "alwaysMatch")
	switch {
	case wanted["platformName"] != "iOS" || !dig[bool](wanted, "safari:useSimulator") ||
		!isBooted(dig[string](wanted, "safari:deviceUDID")):
		return "Could not find any session hosts that match the requested capabilities."
	case taken.Swap(true):
		return "The Safari instance is already paired with another WebDriver session."
	}
	body, _ = json.Marshal(object{"capabilities": object{"alwaysMatch": object{
		"pageLoadStrategy": wanted["pageLoadStrategy"], "unhandledPromptBehavior": wanted["unhandledPromptBehavior"],
		"goog:chromeOptions": object{
			"args":            []string{"--headless", "--no-sandbox", "--disable-background-networking"},
			"mobileEmulation": object{"deviceMetrics": object{"width": 393, "height": 659, "pixelRatio": 3, "touch": true}},
		},
	}}})
	status, value := askDriver(driver, r, body)
	if created, ok := value.(object); ok && status == http.StatusOK {
		created["capabilities"] = object{"browserName": "Safari", "browserVersion": "18.2", "platformName": "iOS"}
	}
	answerAsDriver(w, status, value)
	return ""
}

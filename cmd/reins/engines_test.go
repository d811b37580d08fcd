package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/reins/reins/internal/dev/testkit"
)

// actAsEngine plays the programs lightpanda and obscura. It runs a real Chromium, but imitates their flags, their
// missing calls and the calls that they only pretend to carry out.
func actAsEngine() {
	isLightpanda := strings.HasPrefix(filepath.Base(os.Args[0]), "lightpanda")
	flags := flag.NewFlagSet("serve", flag.ExitOnError)
	host, port := flags.String("host", "", ""), flags.String("port", "", "")
	flags.String("user-agent", "", "")
	name := "allow-private-network"
	if isLightpanda {
		name = "enable-external-stylesheets"
	}
	ready := flags.Bool(name, false, "")
	if isLightpanda {
		flags.Bool("disable-metrics", false, "")
	}
	_ = flags.Parse(os.Args[2:])
	if os.Args[1] != "serve" || *host != "127.0.0.1" || !*ready ||
		isLightpanda && os.Getenv("LIGHTPANDA_DISABLE_TELEMETRY") != "true" {
		log.Fatal("started wrongly, or with telemetry")
	}
	profile := filepath.Join(os.Getenv("WORK"), "engine-"+*port)
	browser, err := testkit.StartDebuggable(os.Getenv("REINS_EXECUTABLE_PATH"), profile, "")
	if err != nil {
		log.Fatal(err)
	}
	address := net.JoinHostPort(*host, *port)
	http.HandleFunc("/json/version", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"webSocketDebuggerUrl":"ws://%s/"}`, address)
	})
	http.HandleFunc("/{$}", func(w http.ResponseWriter, r *http.Request) {
		defer browser.Stop()
		front{
			onCall: func(c *call) string { return answerAsEngine(c, isLightpanda) },
			onMessage: func(message []byte, browser func(call)) []byte {
				if !isLightpanda && bytes.HasPrefix(message, []byte(`{"id"`)) {
					message = bytes.Replace(message, []byte(`"exceptionDetails":`), []byte(`"unsent":`), 1)
				}
				return dismissDialogs(message, browser)
			},
		}.serve(w, r, browser)
	})
	log.Fatal(http.ListenAndServe(address, nil))
}

func answerAsEngine(c *call, isLightpanda bool) string {
	const nothing, unknown = `"result":{}`, `"error":{"code":-32601,"message":"UnknownMethod"}`
	domain, _, _ := strings.Cut(c.Method, ".")
	delete(c.Params, "uniqueContextId")
	if !isLightpanda && c.Method == "Runtime.evaluate" {
		c.Params["expression"] = fmt.Sprint("(", c.Params["expression"], "\n)")
		delete(c.Params, "replMode")
	}
	if key := c.Params["key"]; isLightpanda && (key == "Delete" || key == "Backspace") {
		delete(c.Params, "windowsVirtualKeyCode") // Chromium edits by this alone.
	}
	switch {
	case isLightpanda && c.Params["type"] == "rawKeyDown":
		return nothing
	case isLightpanda && c.Method == "Page.navigate" &&
		strings.HasPrefix(fmt.Sprint(c.Params["url"]), "http://127.0.0.1:4/"):
		return `"result":{"frameId":"FID-1","loaderId":"LID-2","errorText":"CouldntConnect"}`
	case isLightpanda && (c.Method == "Page.captureScreenshot" || c.Method == "Page.printToPDF"):
		return `"result":{"data":"cGxhY2Vob2xkZXI="}`
	case !isLightpanda && c.Method == "Input.insertText", domain == "Tracing", c.Method == "Page.handleJavaScriptDialog":
		return unknown
	case !isLightpanda && c.Method == "Emulation.setDeviceMetricsOverride":
		return ""
	case !isLightpanda && c.Method == "Page.addScriptToEvaluateOnNewDocument",
		slices.Contains([]string{"Emulation", "Log", "Inspector", "Profiler", "Fetch"}, domain),
		slices.Contains([]string{"Input.dispatchMouseEvent", "Browser.setDownloadBehavior", "Page.startScreencast"}, c.Method):
		return nothing
	case os.Getenv("OBSCURA_NO_RENDER") != "" && strings.Contains(fmt.Sprint(c.Params["expression"]), "height:37px"):
		return `"result":{"result":{"type":"boolean","value":false}}`
	}
	return ""
}

func dismissDialogs(message []byte, browser func(call)) []byte {
	var event call
	if bytes.Contains(message, []byte("Page.javascriptDialogOpening")) && json.Unmarshal(message, &event) == nil {
		browser(
			call{ID: 1 << 30, Session: event.Session, Method: "Page.handleJavaScriptDialog", Params: object{"accept": false}},
		)
	}
	return message
}

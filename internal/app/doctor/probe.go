package doctor

import (
	"context"
	_ "embed" // For the probe's page.
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/command"
	"github.com/reins/reins/internal/page"
)

//go:embed probe.html
var probePage []byte

// probe is a throwaway session in which the doctor runs real commands.
type probe struct {
	runner  command.Runner
	options page.Options
}

func (t probe) run(ctx context.Context) []Check {
	detail, err := t.roundTrip(ctx)
	fonts := skipped("fonts", "daemon")
	if err == nil {
		fonts = t.checkFonts(ctx)
	}
	if _, closeErr := t.do(context.WithoutCancel(ctx), "close", nil); err == nil {
		err = closeErr
	}
	daemon := outcome("daemon", detail, err)
	// A launch error's hint says to run the doctor, which is no help here.
	daemon.Fix = strings.NewReplacer("`reins doctor` examines the machine", "`reins install` gets another browser",
		"; `reins doctor` lists all that are missing", "").Replace(daemon.Fix)
	return []Check{daemon, fonts}
}

func (t probe) do(ctx context.Context, name string, args map[string]string) (command.Response, error) {
	request := command.Request{Command: name, Options: t.options, JSON: name == "status"}
	if args != nil {
		request.Args, _ = json.Marshal(args) // Strings always encode.
	}
	response := t.runner.Do(ctx, request)
	if response.Error != nil {
		return response, response.Error
	}
	return response, nil
}

func (t probe) roundTrip(ctx context.Context) (string, error) {
	started := time.Now()
	if _, err := t.do(
		ctx, "open", map[string]string{"url": "data:text/html;base64," + base64.StdEncoding.EncodeToString(probePage)},
	); err != nil {
		return "", err
	}
	if _, err := t.do(ctx, "click", map[string]string{"target": "button"}); err != nil {
		return "", err
	}
	if title, err := t.do(ctx, "get title", nil); err != nil {
		return "", err
	} else if title.Text != "clicked" {
		return "", fault.New(fault.Failed, "the page's script did not see a click").
			WithHint("check that --args and the browser's policies allow JavaScript")
	}
	elapsed := time.Since(started).Round(time.Millisecond)
	status, err := t.do(ctx, "status", nil)
	if err != nil {
		return "", err
	}
	var info command.SessionInfo
	err = json.Unmarshal(status.Data, &info)
	return fmt.Sprintf("started %s, opened a page and clicked in it in %s", info.Browser, elapsed), err
}

// checkFonts asks the browser, since what it can draw is what matters, whatever is on the disk.
func (t probe) checkFonts(ctx context.Context) Check {
	var lacking []string
	response, err := t.do(ctx, "eval", map[string]string{"js": "undrawn()"})
	if err == nil {
		err = json.Unmarshal([]byte(response.Text), &lacking)
	}
	if err != nil || len(lacking) == 0 {
		return outcome("fonts", "Latin, emoji and CJK text can be drawn", err)
	}
	packages := map[string]string{"Latin": "fonts-liberation", "emoji": "fonts-noto-color-emoji", "CJK": "fonts-noto-cjk"}
	check := Check{
		Name: "fonts", Status: Warning, Detail: "pictures will lack text that no font draws: " + strings.Join(lacking, ", "),
		Fix: "install fonts for it; on Debian and Ubuntu: apt-get install",
	}
	for _, script := range lacking {
		if check.Fix += " " + packages[script]; script == "Latin" {
			check.Status = Failed
		}
	}
	return check
}

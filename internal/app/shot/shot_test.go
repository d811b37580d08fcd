package shot

import (
	"strings"
	"testing"

	"github.com/reins/reins/internal/browser/device"
	"github.com/reins/reins/internal/command"
)

func TestTypedTextIsSplitFromItsSelector(t *testing.T) {
	for value, want := range map[string][2]string{
		`#q:hello`:                          {`#q`, `hello`},
		`#url:https://example.com:8080`:     {`#url`, `https://example.com:8080`},
		`li:nth-child(2) input:focus:12:30`: {`li:nth-child(2) input:focus`, `12:30`},
		`[name="a:b]"]:x`:                   {`[name="a:b]"]`, `x`},
		`#form\:name:Ada`:                   {`#form\:name`, `Ada`},
		`textbox "Time: start":9:00`:        {`textbox "Time: start"`, `9:00`},
		`label=Owner's name:Ada`:            {`label=Owner's name`, `Ada`},
		`#q:focus`:                          {`#q`, `focus`},
		`#q:open issues`:                    {`#q`, `open issues`},
		`#q:is:open`:                        {`#q`, `is:open`},
		`#q::required: yes`:                 {`#q`, `required: yes`},
		`#ip:::1`:                           {`#ip`, `::1`},
		`#q:`:                               {`#q`, ``},
	} {
		if selector, text, found := splitTyped(value); !found || [2]string{selector, text} != want {
			t.Errorf("%s gives %q and %q", value, selector, text)
		}
	}
}

func TestDifferentPagesGetDifferentNames(t *testing.T) {
	const site = "http://localhost:3000"
	if got := slug(site + "/companies/12"); got != "localhost-3000_companies_12" {
		t.Errorf("a plain address is named %s", got)
	}
	if slug(site) != slug("http://ada:secret@LOCALHOST:3000/") {
		t.Error("one page has two names")
	}
	seen := map[string]command.URL{}
	for _, address := range []command.URL{
		site, site + "/a", site + "/a/", site + "/A", site + "/a/b", site + "/a-b", site + "/a_b", site + "/a?b", site + "/a#b", site + "/a-phone",
		site + "/日本", site + "/中国", site + "/../../x", "https://localhost:3000/a", "http://localhost:3001/a", "http://localhost-3000/a",
		"http://localhost/3000/a", "http://[::1]:3000/a", "file:///one/a.html", "file:///two/a.html", "data:text/html,a", "about:blank",
		command.URL(site + strings.Repeat("/long", 100)), command.URL(site + strings.Repeat("/long", 101)),
	} {
		for _, name := range []string{slug(address), slug(address) + "-phone"} {
			if other, taken := seen[name]; taken || len(name) > 120 ||
				strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
				t.Errorf("%s is named %q, like %q", address, name, other)
			}
			seen[name] = address
		}
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	screenshot := Screenshot{Path: "my pictures/(1).png", URL: "http://localhost/a](x)<b>", Viewport: device.PhoneViewport}
	if got, want := screenshot.Markdown(), `![http://localhost/a\](x)\<b\> (phone)](my%20pictures/%281%29.png)`; got != want {
		t.Errorf("the link is %s", got)
	}
}

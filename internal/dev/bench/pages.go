package main

import (
	"encoding/json"
	"regexp"
	"strings"
	"time"
)

func (b *bench) open(url string) {
	b.reins.run("open", url)
	b.peer.run("set", "viewport", "1280", "900")
	b.peer.run("open", url)
}

func (b *bench) largePage() {
	b.open(b.docs + "/library/os.html")
	var brief, whole, theirs string
	medians := b.turnAbout(
		func() { brief = b.reins.run("snapshot") },
		func() { whole = b.reins.run("snapshot", "--all") },
		func() { theirs = b.peer.run("snapshot") },
	)
	b.report.add("large page, default snapshot", "ms", medians[0], medians[2], 1.0/30)
	b.report.add("large page, default snapshot", "kB", float64(len(brief))/1000, float64(len(theirs))/1000,
		8000/float64(len(theirs)))
	b.report.add("large page, snapshot --all", "ms", medians[1], medians[2], 1.0/4)
	b.report.add("large page, snapshot --all", "kB", float64(len(whole))/1000, float64(len(theirs))/1000, 1.0/2)
	b.checkNothingLost(whole, theirs)
	for _, each := range largePageClicks {
		b.compareClick("large page, click its "+each.role+" and see", 1.0/15, each)
	}
	b.report.add("daemon's peak memory after those", "MB", b.reins.peakMemory(), b.peer.peakMemory(), 1.0/8)
}

// checkNothingLost compares the whole snapshot with the page's own text, and with the other tool's controls.
func (b *bench) checkNothingLost(whole, theirs string) {
	var pageText, shown string
	// No words is reported below.
	_ = json.Unmarshal([]byte(b.reins.run("eval", "document.body.innerText", "--all")), &pageText)
	var texts strings.Builder
	for _, quoted := range regexp.MustCompile(`"(?:[^"\\]|\\.)*"`).FindAllString(whole, -1) {
		if json.Unmarshal([]byte(quoted), &shown) == nil {
			texts.WriteString(shown + " ")
		}
	}
	words := regexp.MustCompile(`[\pL\d_]+`)
	available := map[string]int{}
	for _, word := range words.FindAllString(texts.String(), -1) {
		available[word]++
	}
	all, lost := words.FindAllString(pageText, -1), []string{}
	for _, word := range all {
		if available[word]--; available[word] < 0 {
			lost = append(lost, word)
		}
	}
	count := func(pattern, text string) int { return len(regexp.MustCompile(pattern).FindAllString(text, -1)) }
	b.report.note(
		"snapshot --all lacks %d of the page's %d words %q; it has %d links, buttons and text boxes, and "+
			"agent-browser's has %d",
		len(lost),
		len(all),
		lost[:min(len(lost), 10)],
		count(`(?m)^ *@e\d+ (link|button|textbox)\b`, whole),
		count(`(?m)^ *- (link|button|textbox)\b`, theirs),
	)
}

func (b *bench) smallPage() {
	b.open(b.shop)
	b.reins.run("click", "text=Reject")
	b.peer.run("find", "text", "Reject", "click")
	b.compare("a trivial command (get title)", 0, func() { b.reins.run("get", "title") },
		func() { b.peer.run("get", "title") })
	count := always(`"\d+"`)
	b.compareClick("small page, click and see", 1, click{"button", "Add to cart", `button "Add to cart"`, count, count})
	b.compare("screenshot in a session", 1, func() { b.reins.run("screenshot", "ours.png") },
		func() { b.peer.run("screenshot", b.scratch+"/theirs.png") })
}

// rest follows each tool's turn at work that ends a browser, so that its last processes do not run in the other's time.
func rest() { time.Sleep(300 * time.Millisecond) }

func (b *bench) coldStart() {
	medians := b.turnAbout(
		func() { b.reins.find(b.reins.run("open", b.shop), "Sencha") }, b.reins.close, rest,
		func() {
			b.peer.run("open", b.shop)
			b.peer.find(b.peer.run("snapshot"), "Sencha")
		}, b.peer.close, rest,
	)
	b.report.add("cold start to a first snapshot", "ms", medians[0], medians[3], 0.7)
}

func (b *bench) oneShot() {
	medians := b.turnAbout(func() { b.reins.run("shot", b.shop, "--out", "ours.png") }, rest, func() {
		b.peer.run("open", b.shop)
		b.peer.run("screenshot", b.scratch+"/theirs.png")
		b.peer.run("close")
	}, rest)
	b.report.add("one-shot screenshot", "ms", medians[0], medians[2], 0.6)
}

package logs

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/ring"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/guard/secret"
)

const (
	// ConsoleRoom is the limit in bytes on a console's errors. Its other messages have the same limit again.
	ConsoleRoom    = 1 << 20
	longestMessage = 8 << 10
	longestPlace   = 500
	deepestStack   = 20
)

// Levels are those of a console, the mildest first.
var Levels = []string{"debug", "log", "info", "warning", "error"}

// Message is a line of the console, with its repeats.
type Message struct {
	Level string `json:"level"`
	Text  string `json:"text"`
	Count int    `json:"count"`
	// Time is that of the last repeat.
	Time   time.Time         `json:"time"`
	Tab    string            `json:"tab,omitempty"`
	Page   string            `json:"page,omitempty"`
	Worker string            `json:"worker,omitempty"`
	Stack  []engine.CallSite `json:"stack,omitempty"`

	serial int
	// traced is true if the whole stack is to be shown.
	traced bool
}

// Bytes is the memory that the message and its key hold on to.
func (m Message) Bytes() int {
	const overhead, perCall = 320, 128
	bytes := overhead + len(m.Text) + len(m.Page)
	for _, call := range m.Stack {
		bytes += perCall + len(call.Function) + len(call.URL)
	}
	return bytes
}

// Events counts the repeats.
func (m Message) Events() int { return m.Count }

// Vital keeps errors through a flood of other messages.
func (m Message) Vital() bool { return m.Level == "error" }

// repeatKey is the key by which repeats of a message are recognised.
type repeatKey struct {
	level, text, tab, page, worker string
	// stack is a hash, which keeps equal messages from different places apart.
	stack uint64
}

// Console is the messages of all of a session's tabs and workers. It is safe for concurrent use.
type Console struct {
	mu       sync.Mutex
	messages *ring.Ring[repeatKey, Message]
	serial   int
}

// NewConsole returns an empty console.
func NewConsole() *Console {
	return &Console{messages: ring.New[repeatKey, Message](ConsoleRoom, ConsoleRoom)}
}

// Add keeps a line, or counts it as a repeat.
func (c *Console) Add(line engine.Logged, tab string, credentials *secret.Set) {
	keep := func(text string, limit int) string {
		return display.Shorten(credentials.Hide(display.Shorten(text, 2*limit)), limit)
	}
	message := Message{
		Level: line.Level, Text: keep(line.Text, longestMessage), Time: time.Now().Truncate(time.Millisecond),
		Tab: tab, Page: keep(line.Page, longestPlace), Worker: line.Worker,
	}
	// A framework may wrap the console, so the app's own call is not always the first.
	depth := 3
	if message.traced = message.Vital() || line.Traced; message.traced {
		depth = deepestStack
	}
	for _, call := range line.Stack[:min(len(line.Stack), depth)] {
		call.Function, call.URL = keep(call.Function, longestPlace), keep(call.URL, longestPlace)
		message.Stack = append(message.Stack, call)
	}
	key := repeatKey{level: message.Level, text: message.Text, tab: tab, page: message.Page, worker: message.Worker}
	if key.stack = HashOf(message.Stack); !message.traced {
		key.stack = HashOf(message.Stack[:min(len(message.Stack), 1)])
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	earlier, _ := c.messages.Get(key)
	c.serial++
	message.Count, message.serial = earlier.Count+1, c.serial
	c.messages.Put(key, message)
}

// MessageFilter chooses messages. Its zero value takes all.
type MessageFilter struct {
	Levels []string
	// Text is looked for in any letter case.
	Text string
	// Clear forgets what was chosen.
	Clear bool
}

// List gives the chosen messages, each in the place of its last repeat.
func (c *Console) List(filter MessageFilter, view View) Listing[Message] {
	listing := Listing[Message]{noun: "messages", budget: view.Budget, cleared: filter.Clear, spell: view.spellMessage}
	errorsOnly, wanted := slices.Equal(filter.Levels, []string{"error"}), strings.ToLower(filter.Text)
	c.mu.Lock()
	for key, each := range c.messages.All() {
		if (len(filter.Levels) == 0 || slices.Contains(filter.Levels, each.Level)) &&
			strings.Contains(strings.ToLower(each.Text), wanted) {
			if listing.entries = append(listing.entries, each); filter.Clear {
				c.messages.Delete(key)
			}
		}
	}
	listing.dropped = c.messages.Dropped(errorsOnly, filter.Clear)
	c.mu.Unlock()
	slices.SortFunc(listing.entries, func(a, b Message) int { return cmp.Compare(a.serial, b.serial) })
	// The latest are those that are shown, so they get the time that there is for source maps.
	for i, each := range slices.Backward(listing.entries) {
		listing.entries[i] = view.abridge(each)
	}
	return listing
}

// ListErrors is List for the errors alone.
func (c *Console) ListErrors(filter MessageFilter, view View) Listing[Message] {
	filter.Levels = []string{"error"}
	listing := c.List(filter, view)
	listing.noun = "errors"
	return listing
}

// abridge keeps one message from taking the whole budget.
func (v View) abridge(message Message) Message {
	const budgetPerCall = 1000
	if message.Stack = v.Placed(message.Stack, message.Time); !message.traced && len(message.Stack) > 0 {
		message.Stack = []engine.CallSite{Blame(message.Stack)}
	}
	if v.Budget > 0 {
		message.Text = display.Shorten(message.Text, v.Budget/8)
		message.Stack = trim(message.Stack, max(v.Budget/budgetPerCall, 1))
	}
	message.Page = MaskURL(message.Page)
	return message
}

func (v View) spellMessage(message, previous *Message) string {
	var text strings.Builder
	if message.Page != "" && (previous == nil || previous.Page != message.Page) {
		text.WriteString("on " + display.Address(display.Shorten(message.Page, 160)) + "\n")
	}
	text.WriteString(message.Level + " " + display.Quote(message.Text))
	if message.Count > 1 {
		fmt.Fprintf(&text, " (%d times)", message.Count)
	}
	if len(message.Stack) == 1 && message.Stack[0].URL != "" {
		return text.String() + " at " + v.Place(message.Stack[0]) + v.sourceOf(message.Tab, message.Worker)
	}
	text.WriteString(v.sourceOf(message.Tab, message.Worker))
	for _, line := range v.stackLines(message.Stack) {
		text.WriteString("\n  " + line)
	}
	return text.String()
}

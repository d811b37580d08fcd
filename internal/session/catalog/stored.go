package catalog

import (
	"context"
	"slices"

	"github.com/reins/reins/internal/base/display"
	"github.com/reins/reins/internal/base/fault"
	"github.com/reins/reins/internal/browser/engine"
	"github.com/reins/reins/internal/command"
)

// Changed counts the cookies, items or characters that a command set or removed.
type Changed struct {
	Count int `json:"count"`

	text string
}

// Text says what was done.
func (c Changed) Text() string { return c.text }

// ItemList is the items that fit the budget.
type ItemList struct {
	Items   []engine.Item `json:"items"`
	Omitted int           `json:"omitted,omitempty"`
}

// Text has a line for each item.
func (l ItemList) Text() string {
	return listing(l.Items, itemLine, l.Omitted, "no items", "`get KEY` prints one, and --all prints all")
}

func itemLine(item engine.Item) string { return pair(item.Name, item.Value, true) }

type storageArgs struct {
	Action string  `json:"action" arg:"optional" public:"true" help:"get (the default), set, remove or clear; any other word is a key to get"`
	Key    *string `json:"key" arg:"optional" public:"true" help:"the item; get lists all without one"`
	Value  *string `json:"value" arg:"optional" stdin:"true" help:"its new value"`
	All    bool    `json:"all" help:"print all, however long"`
}

func (a storageArgs) Validate() error {
	given := len(slices.DeleteFunc([]*string{a.Key, a.Value}, func(word *string) bool { return word == nil }))
	takes := map[string][2]int{"get": {0, 1}, "set": {2, 2}, "remove": {1, 1}}[a.Action]
	if given < takes[0] || given > takes[1] || a.Key == nil && a.Value != nil {
		return fault.New(fault.Usage, "after the kind of storage, write: get [KEY], set KEY VALUE, remove KEY, or clear")
	}
	return nil
}

func webStorage(area string) *command.Command {
	name := "storage " + area
	return command.Define(command.Spec{
		Name:     name,
		Family:   command.SignIns,
		Summary:  "Read or change the current page's " + area + " storage",
		Effect:   command.Storage,
		Examples: []string{name, name + " get token", name + " set theme dark", name + " clear"},
	}, func(ctx context.Context, env command.Env, args storageArgs) (command.Result, error) {
		switch args.Action {
		case "set":
			err := env.Page.StoreItem(ctx, area, engine.Item{Name: *args.Key, Value: *args.Value})
			return Changed{
				1, "set " + display.Quote(display.Shorten(*args.Key, longestListed)) + " in " + area + " storage",
			}, err
		case "remove", "clear":
			removed, err := env.Page.RemoveItems(ctx, area, args.Key)
			if err == nil && args.Key != nil && removed == 0 {
				err = noItem(area, *args.Key)
			}
			return Changed{removed, "removed " + display.Count(removed, "item") + " from " + area + " storage"}, err
		case "", "get":
		default:
			args.Key = &args.Action
		}
		return readItems(ctx, env, area, args)
	})
}

func readItems(ctx context.Context, env command.Env, area string, args storageArgs) (command.Result, error) {
	items, err := env.Page.StoredItems(ctx, area)
	if err != nil {
		return nil, err
	}
	hide, budget := env.Page.Credentials().Hide, budgetOf(env, args.All)
	if args.Key != nil {
		at := slices.IndexFunc(items, func(item engine.Item) bool { return item.Name == *args.Key })
		if at < 0 {
			return nil, noItem(area, *args.Key)
		}
		return textValue(hide(items[at].Value), budget, display.Printable), nil
	}
	for i, item := range items {
		if items[i].Value = hide(item.Value); !args.All {
			items[i] = engine.Item{
				Name: display.Shorten(item.Name, longestListed), Value: display.Shorten(items[i].Value, longestListed),
			}
		}
	}
	shown := fitting(items, budget, itemLine)
	return ItemList{shown, len(items) - len(shown)}, nil
}

func noItem(area, key string) error {
	return fault.New(fault.NotFound, "%s storage has no item %s", area,
		display.Quote(display.Shorten(key, longestListed))).
		WithHint("`storage %s` lists them", area)
}

var _ = []*command.Command{webStorage("local"), webStorage("session")}

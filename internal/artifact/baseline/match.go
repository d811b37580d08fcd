package baseline

import (
	"cmp"
	"slices"
)

// match gives each element its twin in the other screenshot, if it has one.
func match(before, after tree) {
	join(before[0], after[0])
	for _, key := range []func(*node) string{
		func(n *node) string { return withTag(n, cmp.Or(n.Attrs["id"], n.Attrs["data-testid"])) },
		func(n *node) string { return withTag(n, n.Name+n.Text) },
	} {
		old := uniqueByKey(before, key)
		for name, each := range uniqueByKey(after, key) {
			if each != nil && old[name] != nil && each.twin == nil && old[name].twin == nil {
				join(old[name], each)
			}
		}
	}
	// An element that holds a matched element is matched through it.
	for _, each := range slices.Backward(after[1:]) {
		if each.twin != nil && each.parent.twin == nil && each.twin.parent.twin == nil &&
			each.parent.kind() == each.twin.parent.kind() {
			join(each.twin.parent, each.parent)
		}
	}
	for _, each := range after {
		if each.twin == nil {
			continue
		}
		matchInOrder(each.twin.children, each.children, func(n *node) string { return n.Tag + "\x00" + n.content + n.Name })
		matchInOrder(each.twin.children, each.children, (*node).kind)
		matchInOrder(each.twin.children, each.children, func(n *node) string { return n.Tag })
	}
}

func join(a, b *node) { a.twin, b.twin = b, a }

func withTag(n *node, key string) string {
	if key == "" {
		return ""
	}
	return n.Tag + "\x00" + key
}

// uniqueByKey indexes nodes by a key. A key that several nodes share maps to nil.
func uniqueByKey(nodes tree, key func(*node) string) map[string]*node {
	found := map[string]*node{"": nil}
	for _, each := range nodes[1:] {
		name := key(each)
		if _, taken := found[name]; taken {
			each = nil
		}
		found[name] = each
	}
	return found
}

func matchInOrder(before, after []*node, key func(*node) string) {
	waiting := map[string][]*node{}
	for _, each := range before {
		if each.twin == nil {
			waiting[key(each)] = append(waiting[key(each)], each)
		}
	}
	for _, each := range after {
		if each.twin != nil {
			continue
		}
		if queue := waiting[key(each)]; len(queue) > 0 {
			join(queue[0], each)
			waiting[key(each)] = queue[1:]
		}
	}
}

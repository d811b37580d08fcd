// Package ring has logs that are bounded by bytes.
package ring

import (
	"container/list"
	"iter"
)

// Ring keeps the latest values, each under a key, and counts what it has dropped. It is not safe for concurrent use.
//
// Vital values have room of their own, so that a flood of ordinary ones cannot push them out.
type Ring[K comparable, V Value] struct {
	ordinary, vital lane
	byKey           map[K]*list.Element
}

// Value is what a ring holds.
type Value interface {
	// Bytes is the memory that the value holds on to.
	Bytes() int
	// Events is how many are lost when the value is dropped.
	Events() int
	Vital() bool
}

type lane struct {
	slots               list.List
	room, used, dropped int
}

type slot[K comparable, V Value] struct {
	key   K
	value V
	lane  *lane
	bytes int
}

// slotBytes covers a slot, its list element and its place in the map.
const slotBytes = 160

// New makes a ring with room for so many bytes of each kind.
func New[K comparable, V Value](ordinary, vital int) *Ring[K, V] {
	return &Ring[K, V]{ordinary: lane{room: ordinary}, vital: lane{room: vital}, byKey: map[K]*list.Element{}}
}

func (r *Ring[K, V]) slotOf(element *list.Element) *slot[K, V] {
	held, _ := element.Value.(*slot[K, V]) // Put made it.
	return held
}

// Put adds or replaces a value, which is then the last to be dropped.
func (r *Ring[K, V]) Put(key K, value V) {
	r.Delete(key)
	into := &r.ordinary
	if value.Vital() {
		into = &r.vital
	}
	added := &slot[K, V]{key, value, into, value.Bytes() + slotBytes}
	r.byKey[key] = into.slots.PushBack(added)
	for into.used += added.bytes; into.used > into.room; {
		oldest := r.slotOf(into.slots.Front())
		into.dropped += oldest.value.Events()
		r.Delete(oldest.key)
	}
}

// Get returns the value under a key.
func (r *Ring[K, V]) Get(key K) (value V, found bool) {
	if element := r.byKey[key]; element != nil {
		return r.slotOf(element).value, true
	}
	return value, false
}

// Delete forgets a value, which does not count as dropped.
func (r *Ring[K, V]) Delete(key K) {
	if element := r.byKey[key]; element != nil {
		held := r.slotOf(element)
		held.lane.used -= held.bytes
		held.lane.slots.Remove(element)
		delete(r.byKey, key)
	}
}

// All yields the values in no particular order. They may be deleted meanwhile.
func (r *Ring[K, V]) All() iter.Seq2[K, V] {
	return func(yield func(K, V) bool) {
		for key, element := range r.byKey {
			if !yield(key, r.slotOf(element).value) {
				return
			}
		}
	}
}

// Dropped counts the lost events: those of vital values, and unless vitalOnly those of the others too. reset clears
// the counts that it returns.
func (r *Ring[K, V]) Dropped(vitalOnly, reset bool) (dropped int) {
	for _, each := range []*lane{&r.vital, &r.ordinary} {
		if dropped += each.dropped; reset {
			each.dropped = 0
		}
		if vitalOnly {
			break
		}
	}
	return dropped
}

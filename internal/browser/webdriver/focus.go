package webdriver

// WebKit's driver moves the focus into each frame that it enters, and does not move it back. So each document records
// when it last really had the focus, and the latest one gets it back before anything else happens.

// focusOwner is nil for the top document. It is called in a turn or under the mutex.
func (t *tab) focusOwner() (owner *document) {
	var latest int64
	if t.top != nil {
		latest = t.top.focusedAt
	}
	for _, frame := range t.frames {
		if frame.focusedAt > latest {
			owner, latest = frame, frame.focusedAt
		}
	}
	return owner
}

// enterTop goes to the top document, with the focus where the page left it.
func (u turn) enterTop(t *tab) error {
	if !u.isWebKit() || t.entered == nil {
		return u.enter(t, nil)
	}
	owner := t.focusOwner()
	if owner != nil && (owner == t.entered || u.enter(t, owner) == nil) {
		return u.enter(t, nil)
	}
	err := u.enter(t, nil)
	if err == nil {
		err = u.execute(nil, linkOfDocument+"?.focusTop()")
	}
	if err == nil {
		t.entered = nil
	}
	return err
}

// topFocusedAt has a frame hand the focus back before its job, unless it has had it since. Nil leaves the focus alone.
func (u turn) topFocusedAt(t *tab) *int64 {
	if !u.isWebKit() || t.top == nil || t.focusOwner() != nil {
		return nil
	}
	return new(t.top.focusedAt)
}

package main

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// djangoAdmin times a tick in a change list, and a link that loads another page.
func (b *bench) djangoAdmin() {
	address, stop, err := b.startDjango()
	if b.reins.err = errors.Join(b.reins.err, err); err != nil {
		return
	}
	defer stop()
	b.open("http://" + address + "/admin/library/book/")
	b.reins.run("fill", "label=Username", "ada", "label=Password", "ada-password", "--submit")
	b.peer.run("fill", "#id_username", "ada")
	b.peer.run("fill", "#id_password", "ada-password")
	b.peer.run("click", "[type=submit]")
	b.peer.run("wait", "#action-toggle")
	const all = "Select all objects on this page for an action"
	selected := always(`\d+ of \d+ selected`)
	b.compareClick("Django's admin, tick all rows and see", 0,
		click{"checkbox", all, "#action-toggle", selected, selected})
	b.compare("Django's admin, follow a link and see", 0, func() {
		b.reins.find(b.reins.run("click", `link "Draft"`), "Select book to change")
	}, func() {
		b.peer.run("click", `a[href="?status__exact=draft"]`)
		b.peer.run("wait", "--load", "load")
		b.peer.find(b.peer.run("snapshot"), "Select book to change")
	})
}

func (b *bench) startDjango() (address string, stop func(), err error) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", nil, err
	}
	address = free.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	ctx, stop := context.WithCancel(context.Background())
	server := exec.CommandContext(ctx, filepath.Join(b.cache, "django/bin/python"), "-B", "testdata/django/serve.py", port)
	server.Env = append(os.Environ(), "DATABASE="+filepath.Join(b.scratch, "library.db"))
	if err = errors.Join(free.Close(), server.Start()); err != nil {
		stop()
		return "", nil, err
	}
	for end := time.Now().Add(time.Minute); ; time.Sleep(100 * time.Millisecond) {
		connection, err := net.Dial("tcp", address)
		if err == nil {
			return address, stop, connection.Close()
		} else if time.Now().After(end) {
			stop()
			return "", nil, err
		}
	}
}

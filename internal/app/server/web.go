package server

import (
	"embed"
	"net/http"
)

// The page holds no data, so it is served without a key. It asks for one, and calls the routes with it.
//
//go:embed ui
var web embed.FS

func webPage() http.Handler { return http.FileServerFS(web) }

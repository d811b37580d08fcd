package cli

import (
	// Importing a package registers the commands that it declares.
	_ "github.com/reins/reins/internal/app/demo"
	_ "github.com/reins/reins/internal/app/doctor"
	_ "github.com/reins/reins/internal/app/scripts"
	_ "github.com/reins/reins/internal/app/server"
	_ "github.com/reins/reins/internal/app/shot"
	_ "github.com/reins/reins/internal/app/skills"
	_ "github.com/reins/reins/internal/qa"
	_ "github.com/reins/reins/internal/session/catalog"
)

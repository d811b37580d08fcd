// Package catalog declares the commands that work in a session or on one. Importing it registers them.
package catalog

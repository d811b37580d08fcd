package engine

import (
	_ "embed" // For the script.
	"strings"
)

//go:embed json.js
var jsonSource string

// ToJSON declares the JavaScript function toJSON, with which an engine writes the result of Document.Eval.
func ToJSON() string { return strings.Replace(jsonSource, "\nexport ", "\n", 1) }

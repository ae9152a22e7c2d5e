# Says of each text, in a JSON list on the standard input, whether it parses. None is run.
$accepted = foreach ($text in $input | Out-String | ConvertFrom-Json) {
    $errors = $null
    [Management.Automation.Language.Parser]::ParseInput($text, [ref]$null, [ref]$errors) | Out-Null
    -not $errors
}
ConvertTo-Json @($accepted)

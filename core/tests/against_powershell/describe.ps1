# Describes each cmdlet, of those named in a JSON list on the standard input, that this PowerShell has.
$common = [Management.Automation.Cmdlet]::CommonParameters + [Management.Automation.Cmdlet]::OptionalCommonParameters
$described = @{}
foreach ($name in $input | Out-String | ConvertFrom-Json) {
    $cmdlet = Get-Command $name -CommandType Cmdlet -ErrorAction Ignore
    if (-not $cmdlet) { continue }
    $parameters = foreach ($parameter in $cmdlet.Parameters.Values | Where-Object Name -NotIn $common) {
        @{ spellings = @($parameter.Name) + $parameter.Aliases; is_switch = $parameter.SwitchParameter }
    }
    $aliases = Get-Alias -Definition $name -ErrorAction Ignore | ForEach-Object Name
    $described[$name] = @{ parameters = @($parameters); aliases = @($aliases) }
}
ConvertTo-Json $described -Depth 5

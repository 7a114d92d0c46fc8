BEGIN { FS = OFS = "\t" }
$2 == 0 { id = $1; name = $3; next }
{ print ($1 == id ? name : "nobody"), $3 }

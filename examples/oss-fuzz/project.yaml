# Put in your repository and your address. ClusterFuzzLite needs only `language`.
homepage: https://github.com/OWNER/urldiff
main_repo: https://github.com/OWNER/urldiff
primary_contact: you@a.example
language: rust
sanitizers:
  - address
fuzzing_engines:
  - libfuzzer

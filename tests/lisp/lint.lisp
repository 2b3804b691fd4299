;;;; Compiles the first argument to the second, and fails on any warning or style warning. The
;;;; compiler checks the declared types on the way.

(destructuring-bind (source output) (rest sb-ext:*posix-argv*)
  (multiple-value-bind (path warned) (compile-file source :output-file output)
    (sb-ext:exit :code (if (and path (not warned)) 0 1))))

;;;; Compiles the first argument to the second, and fails on any warning or style warning. The
;;;; compiler checks the declared types on the way.

(declaim (ftype (function (string string) (integer 0 1)) lint))
(defun lint (source output)
  (let ((status 0))
    ;; COMPILE-FILE's own count would miss the style warnings that --script muffles.
    (handler-bind ((warning (lambda (warning)
                              (unless (typep warning sb-ext:*muffled-warnings*)
                                (format t "finding: ~A~%" warning)
                                (setf status 1)))))
      (if (nth-value 2 (compile-file source :output-file output)) 1 status))))

(sb-ext:exit :code (apply #'lint (rest sb-ext:*posix-argv*)))
